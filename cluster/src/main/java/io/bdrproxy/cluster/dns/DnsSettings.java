package io.bdrproxy.cluster.dns;

import java.net.InetSocketAddress;
import java.util.List;

/** The name servers to ask, in order; none means the system's. */
public record DnsSettings(List<InetSocketAddress> servers) {
    public static final int PORT = 53;
    public static final DnsSettings SYSTEM = new DnsSettings(List.of());
}
