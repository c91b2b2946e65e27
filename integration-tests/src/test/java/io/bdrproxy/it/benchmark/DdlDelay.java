package io.bdrproxy.it.benchmark;

import io.bdrproxy.it.harness.Queries;
import java.sql.Connection;
import java.util.List;

/**
 * The time that the proxy adds to ordinary DDL. Each statement runs direct and through the proxy, on twin tables, and
 * is followed by two commits like a stamp's, made direct: an INSERT of the statement, and an UPDATE of that row.
 */
final class DdlDelay {
    /** In a statement, the first argument is a table's name, and the second a number that is new each time. */
    private record Kind(String name, String statement, List<String> undo) {}

    private static final List<Kind> KINDS = List.of(
            new Kind(
                    "CREATE TABLE",
                    "CREATE TABLE %1$s_new (id INT PRIMARY KEY, amount INT DEFAULT %2$d)",
                    List.of("DROP TABLE %1$s_new")),
            new Kind("SET DEFAULT", "ALTER TABLE %1$s ALTER COLUMN amount SET DEFAULT %2$d", List.of()),
            new Kind(
                    "MODIFY of a comment, which the server compares",
                    "ALTER TABLE %1$s MODIFY amount INT COMMENT 'number %2$d'",
                    List.of()));

    private DdlDelay() {}

    static Table take(Bench bench) throws Exception {
        int count = bench.plan.statements();
        Table table = new Table(
                "Time added to DDL: medians of %,d in a row".formatted(count),
                "Statement",
                "Direct, ms",
                "bdr-proxy, ms",
                "Added, ms",
                "Two commits like the stamp's, ms",
                "Added beyond them, ms",
                "bdr-proxy, second half over first");
        try (Connection direct = bench.connect(bench.direct);
                Connection proxied = bench.connect(bench.proxy)) {
            Queries.execute(
                    direct,
                    "CREATE TABLE plain (id INT PRIMARY KEY, amount INT)",
                    "CREATE TABLE guarded LIKE plain",
                    "CREATE TABLE stamps (id INT PRIMARY KEY, statement TEXT, closed BOOL)");
            for (Kind kind : KINDS) {
                System.err.println("Time added to DDL: " + kind.name());
                Series plain = new Series();
                Series guarded = new Series();
                Series commits = new Series();
                for (int number = 0; number < count; number++) {
                    String directly = kind.statement().formatted("plain", number);
                    String throughProxy = kind.statement().formatted("guarded", number);
                    String open = "INSERT INTO stamps VALUES (%d, \"%s\", FALSE)".formatted(number, directly);
                    String close = "UPDATE stamps SET closed = TRUE WHERE id = " + number;
                    plain.time(() -> Queries.execute(direct, directly));
                    guarded.time(() -> Queries.execute(proxied, throughProxy));
                    commits.time(() -> Queries.execute(direct, open, close));
                    for (String undo : kind.undo()) {
                        Queries.execute(direct, undo.formatted("plain"), undo.formatted("guarded"));
                    }
                }
                Queries.execute(direct, "TRUNCATE stamps");
                double added = guarded.median() - plain.median();
                table.add(
                        kind.name(),
                        plain.median(),
                        guarded.median(),
                        added,
                        commits.median(),
                        added - commits.median(),
                        guarded.secondHalfOverFirst());
            }
            Queries.execute(direct, "DROP TABLE plain, guarded, stamps");
        }
        return table;
    }
}
