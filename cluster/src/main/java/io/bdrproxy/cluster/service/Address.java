package io.bdrproxy.cluster.service;

import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.util.Optional;

/** A host name or IP address, and a port. */
public record Address(String host, int port) {
    public static Address of(InetSocketAddress resolved) {
        return new Address(NetUtil.toAddressString(resolved.getAddress()), resolved.getPort());
    }

    /** Stands in for an address that is left out of the settings, since Consul names the site's master. */
    public static Address elected(String site) {
        return new Address(site, 0);
    }

    public boolean isElected() {
        return port == 0;
    }

    /** Empty if the host is a name. Nothing is looked up. */
    public Optional<InetSocketAddress> literal() {
        return Optional.ofNullable(NetUtil.createInetAddressFromIpAddressString(host))
                .filter(address -> !isElected())
                .map(address -> new InetSocketAddress(address, port));
    }

    /** The host that this server's certificate must name, without the dot that may end a name. */
    public String certifiedHost(InetSocketAddress server) {
        String name = isElected() ? server.getHostString() : host;
        return name.endsWith(".") ? name.substring(0, name.length() - 1) : name;
    }

    @Override
    public String toString() {
        if (isElected()) {
            return "the master of " + host + " in Consul";
        }
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
