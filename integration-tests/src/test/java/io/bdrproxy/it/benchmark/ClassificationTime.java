package io.bdrproxy.it.benchmark;

import io.bdrproxy.it.harness.Queries;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;

/** How the time of {@code ADMIN EXPLAIN BDR} grows with a statement's size. Linear growth makes the ratio 4. */
final class ClassificationTime {
    private record Shape(String name, String start, String part, String end) {
        String statement(int bytes) {
            StringBuilder text = new StringBuilder(start);
            for (int number = 0; text.length() + 2 * part.length() + end.length() < bytes; number++) {
                text.append(part.formatted(number));
            }
            return text.append(end).toString();
        }
    }

    private static final List<Shape> SHAPES = List.of(
            new Shape("ALTER TABLE with many clauses", "ALTER TABLE sbtest1 ", "ADD c%d INT NULL, ", "ADD z INT"),
            new Shape("CREATE TABLE with many columns", "CREATE TABLE wide (", "c%d INT DEFAULT 1, ", "z INT)"),
            new Shape("an ENUM with many values", "ALTER TABLE sbtest1 ADD e ENUM(", "'value %d', ", "'z')"),
            new Shape("a long procedure", "CREATE PROCEDURE p() BEGIN ", "UPDATE sbtest1 SET k = %d; ", "END"));

    private ClassificationTime() {}

    static Table take(Bench bench) throws Exception {
        Table table = new Table(
                "Classifying large DDL",
                "Statement",
                "Class",
                "0.25 MB, ms",
                "0.5 MB, ms",
                "1 MB, ms",
                "1 MB over 0.25");
        try (Connection connection = bench.connect(bench.proxy)) {
            for (Shape shape : SHAPES) {
                System.err.println("Classifying large DDL: " + shape.name());
                String verdict = Queries.value(connection, "ADMIN EXPLAIN BDR " + shape.statement(1_000_000));
                List<Double> medians = new ArrayList<>();
                for (int bytes : List.of(250_000, 500_000, 1_000_000)) {
                    Series times = new Series();
                    for (int round = 0; round < bench.plan.rounds(); round++) {
                        // Each round's text differs, so that no cache answers.
                        String explain = "ADMIN EXPLAIN BDR " + shape.statement(bytes - 100 * (round + 1));
                        times.time(() -> Queries.value(connection, explain));
                    }
                    medians.add(times.median());
                }
                table.add(
                        shape.name(),
                        verdict,
                        medians.get(0),
                        medians.get(1),
                        medians.get(2),
                        medians.get(2) / medians.get(0));
            }
        }
        return table;
    }
}
