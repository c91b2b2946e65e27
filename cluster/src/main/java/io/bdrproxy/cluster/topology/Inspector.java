package io.bdrproxy.cluster.topology;

import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.cluster.service.ServiceLogin;
import io.bdrproxy.cluster.service.WatchConnection;
import io.bdrproxy.cluster.site.SiteSchema;
import io.bdrproxy.policy.lex.ServerVersion;
import java.io.EOFException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;

/** Looks at one server, on a connection that it keeps. It only reads, since the server may be a stranger's. */
final class Inspector implements AutoCloseable {
    /** A server that takes longer than this for one packet counts as silent. */
    static final Duration TIMEOUT = Duration.ofSeconds(2);

    private static final String MYSQL = """
            SELECT @@global.innodb_read_only, @@global.super_read_only, @@global.read_only,
              @@global.gtid_mode = 'ON', @@global.gtid_executed""";
    private static final String MARIADB = """
            SELECT @@global.innodb_read_only, 0, @@global.read_only,
              @@global.log_bin OR @@global.gtid_slave_pos <> '', @@global.gtid_binlog_state, @@global.gtid_slave_pos""";
    private static final List<String> READ_ONLY = List.of("innodb_read_only", "super_read_only", "read_only");

    private final ServiceLogin login;
    private final String site;
    private final LongSupplier clock;
    private final WatchConnection watch;
    private Set<String> sites = Set.of();

    Inspector(ServiceLogin login, String site, LongSupplier clock) {
        this.login = login;
        this.watch = login.newWatchConnection();
        this.site = site;
        this.clock = clock;
    }

    /** Blocks, for no longer than the login's time limits allow. */
    Finding inspect(long askedAt) {
        Connection connection = watch.take();
        boolean reused = connection != null;
        try {
            if (connection == null) {
                sites = Set.of();
                connection = login.getConnection();
            }
            Finding finding = read(connection, askedAt);
            watch.keep(connection);
            return finding;
        } catch (RuntimeException fault) {
            WatchConnection.discard(connection);
            throw fault;
        } catch (SQLException failure) {
            WatchConnection.discard(connection);
            close();
            boolean timedOut = Queries.isCausedBy(failure, SocketTimeoutException.class);
            if (reused && !timedOut) {
                // Failover tools kill every connection to a server that they demote.
                return inspect(askedAt);
            }
            if (timedOut
                    || Queries.isCausedBy(failure, SocketException.class)
                    || Queries.isCausedBy(failure, EOFException.class)) {
                return new Finding.Silent(askedAt, clock.getAsLong(), Queries.describe(failure));
            }
            // Clients that have not logged in may see this, and the server's own words name the account.
            int code = failure.getErrorCode();
            return new Finding.Refused(askedAt, code > 0 ? "error " + code : Queries.describe(failure));
        }
    }

    private Finding read(Connection server, long askedAt) throws SQLException {
        boolean mariaDb = ServerVersion.parse(server.getMetaData().getDatabaseProductVersion())
                .mariaDb();
        if (!sites.contains(site)) {
            sites = SiteSchema.sites(server);
        }
        return Queries.list(
                        server,
                        mariaDb ? MARIADB : MYSQL,
                        row -> new Finding.Answered(askedAt, readOnlyBy(row), sites, position(row, mariaDb)))
                .getFirst();
    }

    private static String readOnlyBy(ResultSet row) throws SQLException {
        for (int i = 0; i < READ_ONLY.size(); i++) {
            // From MariaDB 12, read_only is a word.
            if (!List.of("0", "OFF").contains(row.getString(i + 1))) {
                return READ_ONLY.get(i);
            }
        }
        return "";
    }

    private static Position position(ResultSet row, boolean mariaDb) throws SQLException {
        if (!row.getBoolean(4)) {
            return new Position.Unknown();
        }
        return mariaDb
                ? Position.MariaDb.parse(row.getString(5), row.getString(6))
                : Position.MySql.parse(row.getString(5));
    }

    @Override
    public void close() {
        watch.close();
    }
}
