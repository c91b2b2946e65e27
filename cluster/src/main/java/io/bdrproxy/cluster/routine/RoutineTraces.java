package io.bdrproxy.cluster.routine;

import io.bdrproxy.cluster.service.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import javax.sql.DataSource;

/**
 * What the site's stored routines could leave in a session that calls them.
 *
 * @param variables the user variables that any of them names
 * @param functionsKeepState whether a function, which any statement may call, could leave anything at all
 */
public record RoutineTraces(Set<String> variables, boolean functionsKeepState) {
    /** What must be assumed when the routines cannot be read. */
    public static final RoutineTraces UNKNOWN = new RoutineTraces(Set.of(), true);

    private static final Pattern VARIABLE =
            Pattern.compile("(?<![@\\w])@[`'\"]?([\\w$.]+)", Pattern.UNICODE_CHARACTER_CLASS);
    private static final Pattern STATE = Pattern.compile(
            "(?i)(?<![@\\w])@[^@]|\\b(GET_LOCK|TEMPORARY|CALL|SET\\s+(SESSION|LOCAL|NAMES|time_zone)\\b)|SET\\s+@@");

    public static RoutineTraces read(DataSource service) throws SQLException {
        record Routine(boolean function, String body) {}
        Set<String> variables = new HashSet<>();
        boolean functionsKeepState = false;
        try (Connection connection = service.getConnection()) {
            for (Routine routine :
                    Queries.list(connection, """
                    SELECT routine_type <> 'PROCEDURE', COALESCE(routine_definition, '')
                    FROM information_schema.ROUTINES WHERE routine_schema NOT IN ('sys', 'mysql')""", row -> new Routine(row.getBoolean(1), row.getString(2)))) {
                VARIABLE.matcher(routine.body())
                        .results()
                        .forEach(name -> variables.add(name.group(1).toLowerCase(Locale.ROOT)));
                functionsKeepState |=
                        routine.function() && STATE.matcher(routine.body()).find();
            }
        }
        return new RoutineTraces(Set.copyOf(variables), functionsKeepState);
    }
}
