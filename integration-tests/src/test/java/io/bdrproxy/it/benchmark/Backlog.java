package io.bdrproxy.it.benchmark;

import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshSite;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/**
 * A load of writes for links to drain.
 *
 * @param tables DDL that the primary ships, and the first rows
 * @param triggers DDL for each site to run
 */
record Backlog(String name, int transactions, List<String> tables, List<String> triggers, Writes writes) {
    /** Writes the transactions that have the numbers from the first up to the end. */
    @FunctionalInterface
    interface Writes {
        void write(MeshSite east, String schema, int first, int end) throws SQLException;
    }

    /** The source's server repeats the statements of one transaction, in which {@code n} is its number. */
    static Backlog repeating(
            String name, int transactions, List<String> tables, List<String> triggers, String transaction) {
        String loop =
                "CREATE PROCEDURE work(n BIGINT, last BIGINT) BEGIN DECLARE who VARCHAR(40); WHILE n < last DO START TRANSACTION; "
                        + transaction + " COMMIT; SET n = n + 1; END WHILE; END";
        return new Backlog(
                name,
                transactions,
                Stream.concat(tables.stream(), Stream.of(loop)).toList(),
                triggers,
                (east, schema, first, end) ->
                        east.direct().in(schema).execute("CALL work(" + first + ", " + end + ")"));
    }

    /** Returns its schema. A statement may hold {@code $all}, for the number of transactions in all rounds. */
    String prepare(Mesh mesh, Plan plan) throws SQLException {
        String all = String.valueOf(length(plan) * plan.rounds());
        String schema = mesh.newSchema(
                tables.stream().map(sql -> sql.replace("$all", all)).toArray(String[]::new));
        for (MeshSite site : mesh.sites()) {
            site.direct().in(schema).execute(triggers.toArray(String[]::new));
        }
        return schema;
    }

    /** The transactions in one round. */
    int length(Plan plan) {
        return (int) Math.max(1, Math.round(transactions * plan.size()));
    }

    void write(MeshSite east, String schema, Plan plan, int round) throws SQLException {
        writes.write(east, schema, round * length(plan), (round + 1) * length(plan));
    }
}
