package io.bdrproxy.cluster.service;

import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.util.Optional;

/** A host name or IP address, and a port. */
public record Address(String host, int port) {
    public static Address of(InetSocketAddress resolved) {
        return new Address(NetUtil.toAddressString(resolved.getAddress()), resolved.getPort());
    }

    /** Empty if the host is a name. Nothing is looked up. */
    public Optional<InetSocketAddress> literal() {
        return Optional.ofNullable(NetUtil.createInetAddressFromIpAddressString(host))
                .map(address -> new InetSocketAddress(address, port));
    }

    /** The host as a certificate spells it, without the dot that may end a name. */
    public String certifiedHost() {
        return host.endsWith(".") ? host.substring(0, host.length() - 1) : host;
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
