package io.bdrproxy.it.benchmark;

import io.bdrproxy.admin.sandbox.Scratch;
import io.bdrproxy.it.harness.Command;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;

/** {@code bdr-proxy lint} as a whole process, beside a {@code grep} that only finds the lines which begin DDL. */
final class Linting {
    private record Input(String name, int repeats, IntFunction<String> text) {}

    private Linting() {}

    static Table take(Plan plan) throws Exception {
        var table = new Table("Lint", "Input", "MB", "lint, s", "grep, s");
        IntFunction<String> migration = n -> """
                CREATE TABLE t%1$d (id BIGINT PRIMARY KEY, name VARCHAR(40) NOT NULL, at DATETIME DEFAULT NOW());
                ALTER TABLE t%1$d ADD COLUMN age INT;
                CREATE INDEX name ON t%1$d (name);
                INSERT INTO t%1$d (id, name) VALUES (1, 'Ann');
                """.formatted(n);
        String rows = "INSERT INTO t0 (id, name) VALUES " + "(123456, 'O\\'Brien; and a few more words'),".repeat(2500)
                + "(0, '');\n";
        try (Scratch scratch = Scratch.create()) {
            for (Input input : List.of(
                    new Input("12 statements", 3, migration),
                    new Input("40,000 statements", 10_000, migration),
                    new Input("A dump", 2_000, n -> n == 0 ? migration.apply(0) : rows))) {
                Path file = write(input, scratch);
                var lint = new Series();
                var grep = new Series();
                for (int round = 0; round < plan.rounds(); round++) {
                    lint.time(() -> Command.bdrProxy("lint", file.toString())
                            .environment("BDR_JAVA_OPTS", System.getenv().getOrDefault("BDR_JAVA_OPTS", ""))
                            .run()
                            .success());
                    grep.time(() -> Command.tool(
                                    "grep", "-ciE", "(^|;) *(create|alter|drop|rename|truncate) ", file.toString())
                            .run()
                            .success());
                }
                table.add(input.name(), Files.size(file) / 1e6, lint.median() / 1e3, grep.median() / 1e3);
            }
        }
        return table;
    }

    private static Path write(Input input, Scratch scratch) throws IOException {
        Path file = scratch.directory().resolve("input.sql");
        try (Writer out = Files.newBufferedWriter(file)) {
            for (int n = 0; n < input.repeats(); n++) {
                out.write(input.text().apply(n));
            }
        }
        return file;
    }
}
