package io.bdrproxy.admin.sandbox;

import io.bdrproxy.cluster.service.Address;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a sandbox server differs from the usual one.
 *
 * @param tls whether it offers TLS
 * @param durable whether a commit reaches the disk before it is acknowledged
 * @param address the loopback address and port to listen on, in place of a free port on the usual address
 * @param extra server options such as {@code --sql-mode=ANSI}, which override ours
 * @param environment variables for its process, unless that is in a container
 */
public record ServerOptions(
        boolean tls, boolean durable, @Nullable Address address, List<String> extra, Map<String, String> environment) {
    public static final ServerOptions DEFAULT = new ServerOptions(true, false, null, List.of(), Map.of());

    public ServerOptions withoutTls() {
        return new ServerOptions(false, durable, address, extra, environment);
    }

    public ServerOptions withDurability() {
        return new ServerOptions(tls, true, address, extra, environment);
    }

    public ServerOptions at(Address loopback) {
        if (loopback.literal()
                .filter(bound -> bound.getAddress().isLoopbackAddress())
                .isEmpty()) {
            throw new SandboxException("a sandbox listens only on loopback, not on " + loopback);
        }
        return new ServerOptions(tls, durable, loopback, extra, environment);
    }

    public ServerOptions with(String... options) {
        return new ServerOptions(
                tls,
                durable,
                address,
                Stream.concat(extra.stream(), Stream.of(options)).toList(),
                environment);
    }

    public ServerOptions in(Map<String, String> variables) {
        return new ServerOptions(tls, durable, address, extra, variables);
    }

    /** The options that a server refuses unless its data directory was made with them too. */
    List<String> storageOptions() {
        return extra.stream()
                .filter(option -> option.replace('_', '-').matches("--(lower-case-table-names|innodb-page-size)=.*"))
                .toList();
    }

    /** The server's arguments, given the directory in which it sees its {@link Certificates}. */
    List<String> arguments(Distribution distribution, int serverId, String certificates) {
        int sync = durable ? 1 : 0;
        List<String> arguments = new ArrayList<>(List.of(
                "--server-id=" + serverId,
                "--log-bin=binlog",
                "--relay-log=relay",
                "--sync-binlog=" + sync,
                "--innodb-flush-log-at-trx-commit=" + sync,
                "--innodb-doublewrite=" + sync,
                "--innodb-buffer-pool-size=64M",
                "--innodb-use-native-aio=0",
                "--performance-schema=OFF",
                "--max-connections=500",
                "--max-allowed-packet=1G",
                "--local-infile=ON"));
        arguments.addAll(distribution.options(this));
        if (tls) {
            arguments.add("--ssl-ca=" + certificates + "/" + Certificates.AUTHORITY);
            arguments.add("--ssl-cert=" + certificates + "/" + Certificates.CERTIFICATE);
            arguments.add("--ssl-key=" + certificates + "/" + Certificates.KEY);
        }
        arguments.addAll(extra);
        return arguments;
    }
}
