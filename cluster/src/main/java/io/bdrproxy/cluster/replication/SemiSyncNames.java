package io.bdrproxy.cluster.replication;

import static java.util.stream.Collectors.joining;

import io.bdrproxy.cluster.election.SemiSync;
import io.bdrproxy.cluster.service.Queries;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What a server calls its semi-synchronous variables. MySQL has each plugin under an old name and a new one.
 *
 * @param source the start of those for its own commits; empty if that plugin is not loaded
 * @param replica the same for its acknowledgements
 * @param status its status variables, by their names in lower case
 */
record SemiSyncNames(String source, String replica, Map<String, String> status) {
    /** The longest that the servers take, in milliseconds: 49 days. */
    static final long NO_TIMEOUT = 4_294_967_295L;

    static SemiSyncNames read(Connection connection) throws SQLException {
        Map<String, String> status = new HashMap<>();
        Queries.list(
                connection,
                "SHOW GLOBAL STATUS LIKE 'Rpl_semi_sync%'",
                row -> status.put(row.getString(1).toLowerCase(Locale.ROOT), row.getString(2)));
        return new SemiSyncNames(first(status, "source", "master"), first(status, "replica", "slave"), status);
    }

    private static String first(Map<String, String> status, String... sides) {
        return Stream.of(sides)
                .map(side -> "rpl_semi_sync_" + side + "_")
                .filter(prefix -> status.containsKey(prefix + "status"))
                .findFirst()
                .orElse("");
    }

    private String peer() {
        return source.contains("source") ? "replica" : "slave";
    }

    /** The values that make every commit wait until a replica has it. */
    Map<String, String> waiting(Flavor flavor) {
        Map<String, String> values = new TreeMap<>(Map.of(
                source + "timeout", Long.toString(NO_TIMEOUT),
                source + "wait_point", "'AFTER_SYNC'",
                source + "wait_no_" + peer(), "1"));
        if (flavor == Flavor.MYSQL) {
            values.put(source + "wait_for_" + peer() + "_count", "1");
        }
        return values;
    }

    /** A harmless setting that an agent makes, and a restart forgets even if an option file switches acknowledgements on. */
    String mark() {
        return replica + "trace_level = 0";
    }

    /** Three columns for {@link #state}. */
    String columns(Flavor flavor) {
        String own = source.isEmpty()
                ? "0, 0"
                : "@@global." + source + "enabled, "
                        + waiting(flavor).entrySet().stream()
                                .map(value -> "@@global." + value.getKey() + " = " + value.getValue())
                                .collect(joining(" AND "));
        return own + ", " + (replica.isEmpty() ? "0" : "@@global." + replica + "enabled AND @@global." + mark());
    }

    SemiSync state(ResultSet row, int first) throws SQLException {
        boolean enabled = row.getBoolean(first);
        return new SemiSync(
                enabled,
                enabled && row.getBoolean(first + 1) && "ON".equals(status.get(source + "status")),
                (int) count("clients"),
                (int) count("wait_sessions"),
                count("yes_tx"),
                row.getBoolean(first + 2));
    }

    long count(String name) {
        return Long.parseLong(status.getOrDefault(source + name, "0"));
    }
}
