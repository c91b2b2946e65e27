package io.bdrproxy.replicator.preflight;

import io.bdrproxy.cluster.server.Remedy;
import io.bdrproxy.cluster.server.Server;
import io.bdrproxy.cluster.service.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** How long a server keeps its binlog. */
public final class Retention {
    /** The table is not there, or the account may not read it. */
    private static final Set<Integer> NOT_AMAZON = Set.of(1044, 1142, 1146);

    private static final Duration WEEK = Duration.ofDays(7);

    private Retention() {}

    /** A link that is down for longer than the period cannot resume. */
    static Optional<Finding> shortfall(Server server, String place) throws SQLException {
        Optional<Duration> period = period(server.connection()).filter(kept -> kept.compareTo(Duration.ofDays(1)) < 0);
        if (period.isEmpty()) {
            return Optional.empty();
        }
        Remedy remedy = amazonPeriod(server.connection()).isPresent()
                ? new Remedy(
                        "Run there:",
                        List.of("CALL mysql.rds_set_configuration('binlog retention hours', " + WEEK.toHours() + ")"))
                : Remedy.set(server, Map.of("binlog_expire_logs_seconds", String.valueOf(WEEK.toSeconds())));
        return Optional.of(Finding.of(
                place + " keeps its binlog for " + period.get().toMinutes()
                        + " minutes, and a link that is down for longer cannot resume.",
                remedy));
    }

    /** Empty if it is kept for ever. */
    public static Optional<Duration> period(Connection source) throws SQLException {
        Optional<Duration> amazon = amazonPeriod(source);
        if (amazon.isPresent()) {
            return amazon;
        }
        Map<String, String> variables = new HashMap<>();
        Queries.list(
                        source,
                        "SHOW GLOBAL VARIABLES LIKE '%expire\\_logs%'",
                        row -> Map.entry(row.getString(1), row.getString(2)))
                .forEach(pair -> variables.put(pair.getKey(), pair.getValue()));
        long seconds = Long.parseLong(variables.getOrDefault("binlog_expire_logs_seconds", "0"));
        if (seconds == 0) {
            seconds = Math.round(Double.parseDouble(variables.getOrDefault("expire_logs_days", "0"))
                    * Duration.ofDays(1).toSeconds());
        }
        return seconds == 0 || "OFF".equals(variables.get("binlog_expire_logs_auto_purge"))
                ? Optional.empty()
                : Optional.of(Duration.ofSeconds(seconds));
    }

    /** RDS purges by a setting of its own, and as soon as it can while that is NULL. */
    private static Optional<Duration> amazonPeriod(Connection source) throws SQLException {
        try {
            return Queries.list(
                            source,
                            "SELECT value FROM mysql.rds_configuration WHERE name = 'binlog retention hours'",
                            row -> Duration.ofHours(row.getLong(1)))
                    .stream()
                    .findFirst();
        } catch (SQLException failure) {
            if (NOT_AMAZON.contains(failure.getErrorCode())) {
                return Optional.empty();
            }
            throw failure;
        }
    }
}
