package io.bdrproxy.replicator.verify;

import static io.bdrproxy.replicator.verify.Spelling.clause;

import io.bdrproxy.cluster.server.Server;
import io.bdrproxy.cluster.site.SiteSchema;
import io.bdrproxy.policy.lex.ServerVersion;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads the definitions of triggers and routines. */
final class ProgramDefinitions {
    private final Definitions all;
    private final ServerVersion server;

    ProgramDefinitions(Definitions all, ServerVersion server) {
        this.all = all;
        this.server = server;
    }

    void read() throws SQLException {
        triggers();
        routines();
    }

    /** The product's own triggers come and go, so the others are counted without them. */
    private void triggers() throws SQLException {
        Map<List<String>, Integer> counts = new HashMap<>();
        for (Server.Row row : all.query(
                "event_object_schema AS place, event_object_table AS name, trigger_name, action_timing, event_manipulation, action_statement, sql_mode FROM information_schema.triggers ORDER BY action_order")) {
            if (!row.get("trigger_name").startsWith(SiteSchema.NAME)) {
                String event = row.get("action_timing") + " " + row.get("event_manipulation");
                int number = counts.merge(List.of(row.get("place"), row.get("name"), event), 1, Integer::sum);
                all.putOf(
                        row,
                        Definitions.TRIGGER + row.get("trigger_name"),
                        event + (number == 1 ? "" : ", number " + number) + body(row, "action_statement"));
            }
        }
    }

    private void routines() throws SQLException {
        for (Server.Row row : all.query(
                "routine_schema AS place, routine_name AS name, routine_type, routine_definition, is_deterministic, sql_data_access, security_type, sql_mode FROM information_schema.routines")) {
            SchemaObject routine = all.item(row, row.get("routine_type").toLowerCase(Locale.ROOT));
            all.put(routine, "", routine.kind());
            all.put(
                    routine,
                    "definition",
                    row.get("routine_definition").isEmpty()
                            ? Definitions.HIDDEN
                            : (row.get("is_deterministic").equals("YES") ? "DETERMINISTIC " : "")
                                    + row.get("sql_data_access") + " SQL SECURITY " + row.get("security_type")
                                    + body(row, "routine_definition"));
        }
        for (Server.Row row : all.query(
                "specific_schema AS place, specific_name AS name, routine_type, ordinal_position, parameter_mode, parameter_name, dtd_identifier, character_set_name FROM information_schema.parameters")) {
            all.put(
                    all.item(row, row.get("routine_type").toLowerCase(Locale.ROOT)),
                    row.get("ordinal_position").equals("0") ? "result" : "parameter " + row.get("ordinal_position"),
                    (row.get("parameter_mode") + " " + row.get("parameter_name") + " "
                                    + Spelling.type(row.get("dtd_identifier"))
                                    + clause(" ", Spelling.collation(row.get("character_set_name"))))
                            .strip());
        }
    }

    private String body(Server.Row row, String column) {
        return ": " + Spelling.body(row.get(column), server, row.get("sql_mode"))
                + all.detail(clause(" WITH sql_mode ", row.get("sql_mode")));
    }
}
