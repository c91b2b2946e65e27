package io.bdrproxy.cluster.server;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

/**
 * How to change global variables on one server, for good.
 *
 * @param advice sentences that name each parameter, and lead up to the SQL
 * @param sql none on a managed service
 */
public record Remedy(String advice, List<String> sql) {
    public static Remedy set(Server server, Map<String, String> values) {
        Hosting hosting = Hosting.of(server);
        var sorted = new TreeMap<>(values);
        String advice = sorted.entrySet().stream()
                .map(entry -> hosting.advice(entry.getKey(), literal(entry.getValue())))
                .collect(joining(" "));
        if (hosting.isManaged()) {
            return new Remedy(advice, List.of());
        }
        List<String> sql = new ArrayList<>();
        var options = new StringJoiner(" and ");
        sorted.forEach((variable, value) -> {
            sql.add((server.isMariaDb() ? "SET GLOBAL " : "SET PERSIST ") + variable + " = " + literal(value));
            options.add(variable + "=" + value);
        });
        return new Remedy(
                advice
                        + (server.isMariaDb()
                                ? " Elsewhere, put " + options + " in the server's option file, and run:"
                                : " Elsewhere, run:"),
                sql);
    }

    /** For a variable that only a restart changes. */
    public static Remedy restartWith(Server server, String variable, String value) {
        Hosting hosting = Hosting.of(server);
        String elsewhere =
                " Elsewhere, put " + variable + "=" + value + " in the server's option file, and restart it.";
        return new Remedy(hosting.advice(variable, value) + (hosting.isManaged() ? "" : elsewhere), List.of());
    }

    private static String literal(String value) {
        return value.isEmpty() ? "''" : value;
    }
}
