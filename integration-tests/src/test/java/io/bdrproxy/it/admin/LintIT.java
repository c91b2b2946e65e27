package io.bdrproxy.it.admin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.Client;
import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.it.harness.Result;
import io.bdrproxy.it.harness.Thorough;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LintIT {
    private static final Pattern FINDING = Pattern.compile("(?m)^<stdin>:(\\d+): (\\w+): (.*)$");
    private static final List<String> TYPES = List.of("""
            INT | INTEGER(11) | INT(5) | INT UNSIGNED | INT(10) UNSIGNED | INT ZEROFILL | INT NOT NULL | BIGINT | INT8 SIGNED
            BOOL | TINYINT(1) | TINYINT | TINYINT(1) UNSIGNED | TINYINT UNSIGNED | DECIMAL | NUMERIC(10) | DEC(10,2) | FLOAT
            FLOAT(30) | FLOAT(7,2) | DOUBLE PRECISION | REAL | BIT | BIT(1) | CHAR | CHAR(1) | NCHAR(1) | CHAR(1) CHARSET utf8
            VARCHAR(9) | CHAR VARYING(9) | VARCHAR(9) BINARY | VARCHAR(9) COLLATE utf8mb4_bin | VARCHAR(9) CHARSET utf8mb4
            VARCHAR(9) ASCII | VARCHAR(9) COLLATE latin1_swedish_ci | VARCHAR(9) CHARSET binary | VARBINARY(9) | BINARY
            TEXT | TEXT(60) | TEXT(100) | TINYTEXT | TEXT CHARSET binary | BLOB | BLOB(70000) | LONG VARBINARY | LONG | JSON
            ENUM('a','b') | ENUM('a','b ') | SET('a','b') | DATE | DATETIME | DATETIME(0) | DATETIME ON UPDATE NOW() | YEAR
            TIMESTAMP | TIMESTAMP NULL | TIME(3) | POINT | INT AS (n + 1) | INT AS (n + 1) STORED | INT AS (n * (n + 1))
            """.strip().split(" \\| |\n", -1));

    @TempDir
    Path folder;

    private static Command lint(ServerKind kind, String... arguments) {
        return Command.bdrProxy("lint", "--server", kind.name()).arguments(arguments);
    }

    /** Written by the dump program itself, since its blobs are not text. */
    private Path dump(ServerKind kind, Login login) {
        Path file = folder.resolve("dump.sql");
        Command dump =
                Command.client(Client.dump(kind), login).arguments("--routines", "--events", "--result-file=" + file);
        (kind == ServerKind.MYSQL ? dump.arguments("--set-gtid-purged=OFF") : dump)
                .arguments(login.schema())
                .run()
                .success();
        return file;
    }

    @EachKind
    void aRealDumpIsReadToItsEnd(ServerKind kind) throws SQLException, IOException {
        Login shop = Database.shared(kind).newSchema();
        shop.execute(
                "CREATE TABLE orders (id INT PRIMARY KEY, note TEXT COMMENT 'it''s; fine', photo LONGBLOB)",
                "INSERT INTO orders VALUES (1, 'Zoë''s; DROP TABLE no; -- \\\\', REPEAT(X'00FF275C0A0D1A3B22602F2A', 100000))",
                "CREATE VIEW notes AS SELECT note FROM orders",
                "CREATE PROCEDURE wipe() BEGIN DO ';;'; TRUNCATE orders; END",
                "CREATE EVENT tidy ON SCHEDULE EVERY 1 DAY DISABLE DO BEGIN DO 1; DELETE FROM orders; END",
                "SET sql_mode = 'ANSI'",
                "CREATE TRIGGER \"trim\" BEFORE INSERT ON orders FOR EACH ROW BEGIN IF 1 THEN SET NEW.\"note\" = 'a'; END IF; END");
        Path dump = dump(kind, shop);
        Files.writeString(dump, "CALL wipe()", StandardOpenOption.APPEND);
        List<String> lines = List.of(Files.readString(dump, ISO_8859_1).split("\n", -1));

        Result result = lint(kind, "-").input(Files.readAllBytes(dump)).run();

        assertThat(result.exitCode()).as(result.err()).isOne();
        assertThat(FINDING.matcher(result.out())
                        .results()
                        .map(found -> found.group(2) + " " + found.group(3))
                        .distinct())
                .containsExactlyInAnyOrder(
                        "refused DROP TABLE notes",
                        "refused DROP TABLE orders",
                        "refused CREATE TRIGGER trim",
                        "refused TRUNCATE TABLE orders in the routine wipe");
        assertThat(FINDING.matcher(result.out())
                        .results()
                        .map(found -> lines.get(Integer.parseInt(found.group(1)) - 1)))
                .allMatch(line -> line.matches(".*(DROP TABLE IF EXISTS|TRIGGER|CALL wipe).*"));
    }

    @Test
    void aBadFileGetsOneLine() {
        Result result = Command.bdrProxy("lint", "-")
                .input("DROP TABLE t;".getBytes(StandardCharsets.UTF_16))
                .run();

        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.err().lines())
                .singleElement()
                .asString()
                .startsWith("bdr-proxy: <stdin>:1: ")
                .contains("UTF-16");
        assertThat(Command.bdrProxy("lint", "-").input("").run().exitCode()).isEqualTo(2);
    }

    @Thorough
    @EachKind
    void everyRedefinitionIsJudgedAsTheProxyJudgesIt(ServerKind kind) throws SQLException, IOException {
        Login login = Proxy.shared(kind).newSchema();
        String table = IntStream.range(0, TYPES.size())
                .mapToObj(i -> "c" + i + " " + TYPES.get(i))
                .collect(joining(", ", "CREATE TABLE t (n INT, ", ") COLLATE utf8mb4_unicode_ci"));
        login.execute(table);
        List<String> script = new ArrayList<>();
        List<String> expected = new ArrayList<>();
        try (Connection connection = login.connect()) {
            for (String type : TYPES) {
                script.add("CREATE TABLE copy LIKE t;");
                for (int i = 0; i < TYPES.size(); i++) {
                    String clause = " MODIFY c" + i + " " + type;
                    script.add("ALTER TABLE copy" + clause + "; -- was " + TYPES.get(i));
                    if (Queries.value(connection, "ADMIN EXPLAIN BDR ALTER TABLE t" + clause)
                            .equals("nonreplicable")) {
                        expected.add(script.getLast());
                    }
                }
            }
        }

        for (Path baseline : List.of(Files.writeString(folder.resolve("declared.sql"), table), dump(kind, login))) {
            Result result = lint(kind, "--baseline", baseline.toString(), "-")
                    .input(String.join("\n", script))
                    .run();
            Set<String> disagreements = new TreeSet<>(expected);
            List<String> undecided = new ArrayList<>();
            FINDING.matcher(result.out()).results().forEach(found -> {
                String statement = script.get(Integer.parseInt(found.group(1)) - 1);
                if (found.group(2).equals("undecided")) {
                    undecided.add(statement);
                    disagreements.remove(statement);
                } else if (!disagreements.remove(statement)) {
                    disagreements.add(statement);
                }
            });
            assertThat(disagreements).as("against %s", baseline).isEmpty();
            assertThat(undecided).hasSizeLessThan(5).allMatch(statement -> statement.contains(" AS ("));
        }
    }
}
