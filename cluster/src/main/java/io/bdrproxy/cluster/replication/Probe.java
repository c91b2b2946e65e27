package io.bdrproxy.cluster.replication;

import static java.util.Objects.requireNonNull;

import io.bdrproxy.cluster.dns.DnsSettings;
import io.bdrproxy.cluster.dns.Lookup;
import io.bdrproxy.cluster.dns.NameResolver;
import io.bdrproxy.cluster.election.History;
import io.bdrproxy.cluster.election.Replication;
import io.bdrproxy.cluster.election.Sight;
import io.bdrproxy.cluster.server.Server;
import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.service.BackendSettings;
import io.bdrproxy.cluster.service.KeptConnection;
import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.cluster.service.ServiceLogin;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A kept connection to one server of a site, for one thread. Only {@link #look} makes a new one. */
public final class Probe implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(2);
    /**
     * The server drops the connection of a process that has frozen, well before its session in Consul can end. So what
     * that process had decided is not done when it thaws.
     */
    private static final int IDLE_SECONDS = 3;

    private static final int NEEDS_PRIVILEGE = 1227;

    private final BackendSettings owner;
    private final BackendSettings account;
    private final @Nullable NameResolver resolver;
    final ExemptSessions exempt;
    private final KeptConnection kept = new KeptConnection(this::dial);
    private @Nullable InetSocketAddress socket;

    /** Logs in with the account, at this address in place of its own. */
    public Probe(BackendSettings account, Address address, DnsSettings dns) {
        this.account = new BackendSettings(address, account.user(), account.password(), account.tls());
        this.owner = account;
        this.exempt = new ExemptSessions(account.user());
        this.resolver = address.literal().isPresent() ? null : new NameResolver(address.host(), dns);
    }

    public Address address() {
        return account.address();
    }

    BackendSettings account() {
        return account;
    }

    /** Blocks, for some seconds at most. */
    public Sight look() {
        return look(false);
    }

    /** The same. Counting the proxies takes a walk through all the server's sessions. */
    public Sight look(boolean countProxies) {
        long askedAt = System.nanoTime();
        try {
            return kept.look(server -> {
                exempt.expire(server);
                return read(server, askedAt, countProxies);
            });
        } catch (SQLException failure) {
            return new Sight.Unseen(
                    askedAt, Queries.describeToAnyone(failure), Queries.isCausedBy(failure, ConnectException.class));
        }
    }

    private Connection dial() throws SQLException {
        socket = resolve();
        Connection connection = another(TIMEOUT);
        try {
            Queries.update(connection, "SET SESSION wait_timeout = " + IDLE_SECONDS);
            return connection;
        } catch (SQLException failure) {
            connection.close();
            throw failure;
        }
    }

    /** The address carries the name, against which the server's certificate is checked. */
    public InetSocketAddress resolve() throws SQLException {
        Address address = account.address();
        if (resolver == null) {
            return address.literal().orElseThrow();
        }
        try {
            return switch (resolver.lookUp(null).join()) {
                case Lookup.Found found ->
                    new InetSocketAddress(
                            InetAddress.getByAddress(
                                    address.host(), found.addresses().getFirst().getAddress()),
                            address.port());
                case Lookup.Failed(String cause) -> {
                    if (socket == null) {
                        throw new SQLException(address.host() + " cannot be looked up: " + cause);
                    }
                    yield socket;
                }
            };
        } catch (UnknownHostException impossible) {
            throw new IllegalStateException("an address has the length of one", impossible);
        }
    }

    private Sight.Seen read(Connection server, long askedAt, boolean countProxies) throws SQLException {
        Flavor flavor = Flavor.of(server);
        SemiSyncNames names = SemiSyncNames.read(server);
        Replication replication = replication(server, flavor);
        int proxies = countProxies ? Sessions.proxies(server) : -1;
        return Queries.list(
                        server,
                        "SELECT " + Server.READ_ONLY + ", " + names.columns(flavor) + ", " + flavor.state()
                                + ", @@global.sync_binlog = 1 AND @@global.innodb_flush_log_at_trx_commit IN (1, 3)",
                        row -> new Sight.Seen(
                                askedAt,
                                requireNonNull(socket),
                                row.getString(5),
                                !row.getBoolean(1),
                                row.getBoolean(8),
                                History.parse(row.getString(6)),
                                replication,
                                names.state(row, 2),
                                proxies,
                                row.getBoolean(7) ? "" : flavor.requirement()))
                .getFirst();
    }

    /** A proxy's account need not see it. An agent's does, or it would be kept out. */
    static Replication replication(Connection server, Flavor flavor) throws SQLException {
        try {
            return channel(server).map(flavor::replication).orElse(Replication.NONE);
        } catch (SQLException failure) {
            if (failure.getErrorCode() == NEEDS_PRIVILEGE) {
                return Replication.NONE;
            }
            throw failure;
        }
    }

    /** The status of the default one. */
    static Optional<Server.Row> channel(Connection server) throws SQLException {
        return Queries.list(server, "SHOW REPLICA STATUS", Server::row).stream()
                .filter(row -> row.get("channel_name").isEmpty())
                .findFirst();
    }

    /** The one on which the last look was made. */
    public Connection connection() throws SQLException {
        Connection connection = kept.present();
        if (connection == null) {
            throw new SQLException(account.address() + " does not answer");
        }
        return connection;
    }

    /** See {@link KeptConnection#lend}. */
    public void lend() {
        kept.lend(() -> new ServiceLogin(owner, requireNonNull(socket)));
    }

    /** A second connection to the same server, for the caller to close. */
    Connection another(Duration timeout) throws SQLException {
        return new ServiceLogin(account, requireNonNull(socket), timeout).getConnection();
    }

    @Override
    public void close() {
        kept.close();
        if (resolver != null) {
            resolver.close();
        }
    }
}
