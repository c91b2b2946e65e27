package io.bdrproxy.cluster.dns;

import io.netty.util.NetUtil;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** What one lookup of a name gave. */
public sealed interface Lookup {
    /**
     * The name has addresses.
     *
     * @param addresses at least one, IPv4 first and then by value, so that the order of the records means nothing
     * @param ttl the shortest along the chain of aliases
     */
    record Found(List<InetAddress> addresses, Duration ttl) implements Lookup {
        public Found {
            addresses = addresses.stream()
                    .distinct()
                    .sorted(Comparator.comparing((InetAddress address) -> address instanceof Inet6Address)
                            .thenComparing(InetAddress::getAddress, Arrays::compareUnsigned))
                    .toList();
        }

        @Override
        public String toString() {
            return addresses.stream().map(NetUtil::toAddressString).collect(Collectors.joining(", ")) + " (TTL "
                    + ttl.toSeconds() + " s)";
        }
    }

    record Failed(String cause) implements Lookup {}
}
