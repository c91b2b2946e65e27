package io.bdrproxy.replicator.binlog;

import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.cluster.service.ServiceLogin;
import io.bdrproxy.policy.lex.ServerVersion;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;

/** What must be known about a server to read the statements in its log. */
final class Source {
    private static final long QUARTER_HOUR = 900;

    private final ServiceLogin login;
    private final ServerVersion version;
    private final Map<Integer, Collation> collations;
    private final boolean runsInUtc;
    private long zoneKnownFor = -1;
    private String zone = "+00:00";

    Source(ServiceLogin login, ServerVersion version, Map<Integer, Collation> collations, boolean runsInUtc) {
        this.login = login;
        this.version = version;
        this.collations = collations;
        this.runsInUtc = runsInUtc;
    }

    static Source of(ServiceLogin login, Connection connection) throws SQLException {
        ServerVersion version = Queries.version(connection);
        // MariaDB's newer collations serve several character sets, with a number and a full name for each.
        String query = version.mariaDb() && version.id() >= 101000
                ? "SELECT ID, FULL_COLLATION_NAME, CHARACTER_SET_NAME FROM information_schema.COLLATION_CHARACTER_SET_APPLICABILITY"
                : "SELECT ID, COLLATION_NAME, CHARACTER_SET_NAME FROM information_schema.COLLATIONS";
        Map<Integer, Collation> collations = new HashMap<>();
        Queries.list(
                        connection,
                        query,
                        row -> Map.entry(row.getInt(1), new Collation(row.getString(2), row.getString(3))))
                .forEach(entry -> collations.put(entry.getKey(), entry.getValue()));
        boolean runsInUtc = Queries.list(connection, "SELECT @@system_time_zone = 'UTC'", row -> row.getBoolean(1))
                .getFirst();
        return new Source(login, version, collations, runsInUtc);
    }

    ServerVersion version() {
        return version;
    }

    Collation collation(int id) {
        Collation collation = collations.get(id);
        if (collation == null) {
            throw new IllegalArgumentException("the server does not list collation " + id);
        }
        return collation;
    }

    /** The offset that the zone SYSTEM had there at that second. The server knows no name for the zone. */
    String systemZoneAt(long seconds) throws SQLException {
        if (!runsInUtc && seconds / QUARTER_HOUR != zoneKnownFor) {
            try (Connection connection = login.getConnection()) {
                int minutes = Queries.list(
                                connection,
                                "SELECT TIMESTAMPDIFF(MINUTE, FROM_UNIXTIME(?), CONVERT_TZ(FROM_UNIXTIME(?), '+00:00', 'SYSTEM'))",
                                row -> row.getInt(1),
                                seconds,
                                seconds)
                        .getFirst();
                zone = minutes == 0
                        ? "+00:00"
                        : ZoneOffset.ofTotalSeconds(minutes * 60).getId();
                zoneKnownFor = seconds / QUARTER_HOUR;
            }
        }
        return zone;
    }
}
