package io.bdrproxy.replicator.write;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;

/**
 * The server's settings that bear on BINLOG statements. Some that were meant for its own replication apply to them too.
 *
 * @param wrong the values needed in place of those under which rows would be lost, misplaced, or fire triggers
 * @param logsStatements whether the session's statements go into the binlog beside their rows
 */
public record ReplaySettings(SortedMap<String, String> wrong, boolean logsStatements) {
    /** Only a restart changes it. */
    public static final String SKIPPED_ERRORS = "slave_skip_errors";

    private static final String QUERY = """
            SHOW VARIABLES WHERE variable_name IN ('slave_skip_errors', 'replica_skip_errors', 'slave_exec_mode', 'rbr_exec_mode',
                'replicate_rewrite_db', 'slave_run_triggers_for_rbr', 'binlog_annotate_row_events', 'binlog_rows_query_log_events')""";

    public static ReplaySettings of(Pipe pipe) throws SQLException {
        Map<String, String> values = new HashMap<>();
        pipe.ask(QUERY).forEach(row -> values.put(row.text(0), row.get(1) == null ? "" : row.text(1)));
        SortedMap<String, String> wrong = new TreeMap<>();
        if (!values.getOrDefault("replica_skip_errors", values.getOrDefault(SKIPPED_ERRORS, "OFF"))
                .equals("OFF")) {
            wrong.put(SKIPPED_ERRORS, "OFF");
        }
        String mode = pipe.server().mariaDb() ? "slave_exec_mode" : "rbr_exec_mode";
        if ("IDEMPOTENT".equals(values.get(mode))) {
            wrong.put(mode, "STRICT");
        }
        if (!values.getOrDefault("replicate_rewrite_db", "").isEmpty()) {
            wrong.put("replicate_rewrite_db", "");
        }
        if ("ENFORCE".equals(values.get("slave_run_triggers_for_rbr"))) {
            wrong.put("slave_run_triggers_for_rbr", "NO");
        }
        return new ReplaySettings(
                wrong,
                "ON".equals(values.get("binlog_annotate_row_events"))
                        || "ON".equals(values.get("binlog_rows_query_log_events")));
    }

    /** Such as {@code set slave_exec_mode = 'STRICT'}; empty if nothing is wrong. */
    String remedy() {
        var remedy = new StringJoiner(" and ", "set ", "").setEmptyValue("");
        wrong.forEach((variable, value) -> remedy.add(variable + " = '" + value + "'"));
        return remedy.toString();
    }
}
