package io.bdrproxy.cluster.topology;

import io.bdrproxy.cluster.server.Server;
import io.bdrproxy.cluster.service.KeptConnection;
import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.cluster.service.ServiceLogin;
import io.bdrproxy.cluster.site.SiteSchema;
import java.io.EOFException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;
import java.util.function.LongSupplier;

/** Looks at one server, on a connection that it keeps. It only reads, since the server may be a stranger's. */
final class Inspector implements AutoCloseable {
    /** A server that takes longer than this for one packet counts as silent. */
    static final Duration TIMEOUT = Duration.ofSeconds(2);

    private static final String MYSQL = "@@global.gtid_mode = 'ON', @@global.gtid_executed";
    private static final String MARIADB =
            "@@global.log_bin OR @@global.gtid_slave_pos <> '', @@global.gtid_binlog_state, @@global.gtid_slave_pos";

    private final ServiceLogin login;
    private final String site;
    private final LongSupplier clock;
    private final KeptConnection kept;
    private Set<String> sites = Set.of();

    Inspector(ServiceLogin login, String site, LongSupplier clock) {
        this.login = login;
        this.kept = new KeptConnection(() -> {
            sites = Set.of();
            return login.getConnection();
        });
        this.site = site;
        this.clock = clock;
    }

    /** Blocks, for no longer than the login's time limits allow. */
    Finding inspect(long askedAt) {
        try {
            Finding finding = kept.look(server -> read(server, askedAt));
            kept.lend(() -> login);
            return finding;
        } catch (SQLException failure) {
            if (Queries.isCausedBy(failure, SocketTimeoutException.class)
                    || Queries.isCausedBy(failure, SocketException.class)
                    || Queries.isCausedBy(failure, EOFException.class)) {
                return new Finding.Silent(askedAt, clock.getAsLong(), Queries.describe(failure));
            }
            return new Finding.Refused(askedAt, Queries.describeToAnyone(failure));
        }
    }

    private Finding read(Connection server, long askedAt) throws SQLException {
        boolean mariaDb = Queries.version(server).mariaDb();
        if (!sites.contains(site)) {
            sites = SiteSchema.sites(server);
        }
        return Queries.list(
                        server,
                        "SELECT " + Server.READ_ONLY + ", " + (mariaDb ? MARIADB : MYSQL),
                        row -> new Finding.Answered(askedAt, !row.getBoolean(1), sites, position(row, mariaDb)))
                .getFirst();
    }

    private static Position position(ResultSet row, boolean mariaDb) throws SQLException {
        if (!row.getBoolean(2)) {
            return new Position.Unknown();
        }
        return mariaDb
                ? Position.MariaDb.parse(row.getString(3), row.getString(4))
                : Position.MySql.parse(row.getString(3));
    }

    @Override
    public void close() {
        kept.close();
    }
}
