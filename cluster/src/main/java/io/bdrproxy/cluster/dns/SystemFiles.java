package io.bdrproxy.cluster.dns;

import io.netty.resolver.HostsFileEntriesProvider;
import io.netty.resolver.dns.DnsServerAddressStreamProvider;
import io.netty.resolver.dns.DnsServerAddressStreamProviders;
import io.netty.resolver.dns.SingletonDnsServerAddressStreamProvider;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The system's hosts file and name servers. */
final class SystemFiles {
    private static final Path RESOLVER_SETTINGS = Path.of("/etc/resolv.conf");

    private final File hostsFile;
    private final String name;
    private List<Long> version = List.of();
    private List<InetAddress> listed = List.of();

    SystemFiles(Path hostsFile, String name) {
        this.hostsFile = hostsFile.toFile();
        this.name = name.toLowerCase(Locale.ROOT).replaceFirst("\\.$", "");
    }

    /** The name's addresses in the hosts file. Netty's own reader would never see the file change. */
    List<InetAddress> listedAddresses() {
        List<Long> now = List.of(hostsFile.lastModified(), hostsFile.length());
        if (!now.equals(version)) {
            var entries = HostsFileEntriesProvider.parser().parseSilently(hostsFile);
            listed = Stream.of(entries.ipv4Entries(), entries.ipv6Entries())
                    .flatMap(family -> family.getOrDefault(name, List.of()).stream())
                    .toList();
            version = now;
        }
        return listed;
    }

    /** Where the system names no server, the C library asks this host, and Netty would ask a public resolver. */
    static DnsServerAddressStreamProvider nameServers() {
        String settings = read(RESOLVER_SETTINGS);
        return settings != null
                        && settings.lines().anyMatch(line -> line.strip().startsWith("nameserver"))
                ? DnsServerAddressStreamProviders.platformDefault()
                : new SingletonDnsServerAddressStreamProvider(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), DnsSettings.PORT));
    }

    private static @Nullable String read(Path file) {
        try {
            return Files.readString(file, StandardCharsets.ISO_8859_1);
        } catch (IOException absent) {
            return null;
        }
    }
}
