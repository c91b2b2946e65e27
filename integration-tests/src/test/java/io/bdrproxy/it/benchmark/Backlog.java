package io.bdrproxy.it.benchmark;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshSite;
import io.bdrproxy.it.harness.Result;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A load of writes for links to drain.
 *
 * @param tables DDL that the primary ships, and the first rows
 * @param triggers DDL for each site to run
 * @param transaction the statements of one, in which {@code n} is a number that never repeats; empty for sysbench
 */
record Backlog(String name, int transactions, List<String> tables, List<String> triggers, String transaction) {
    private static final String NUMBERS = "CREATE TABLE numbers (i INT PRIMARY KEY)";
    private static final String THOUSAND = "INSERT INTO numbers VALUES "
            + IntStream.range(0, 1000).mapToObj(i -> "(" + i + ")").collect(joining(","));
    private static final List<String> ACCOUNTS = List.of(
            NUMBERS,
            THOUSAND,
            "CREATE TABLE account (name VARCHAR(40) PRIMARY KEY, balance DECIMAL(14,2) NOT NULL, seen DATETIME(6))",
            "INSERT INTO account SELECT CONCAT('user-', a.i * 1000 + b.i, '@example.com'), 0, NULL FROM numbers a, numbers b WHERE a.i < 100",
            "CREATE TABLE entry (id BIGINT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(40), amount DECIMAL(14,2), at TIMESTAMP(6) NULL, KEY (name))");
    private static final String ACCOUNT = "CONCAT('user-', n * 7919 % 100000, '@example.com')";
    private static final String PAYMENT =
            "SET who = " + ACCOUNT + "; UPDATE account SET balance = balance + 1.25, seen = NOW(6) WHERE name = who;";

    static List<Backlog> all() {
        String columns = IntStream.range(0, 20)
                .mapToObj(i -> "a%1$d INT, b%1$d VARCHAR(40), c%1$d DATETIME".formatted(i))
                .collect(joining(", "));
        return List.of(
                new Backlog("oltp_write_only", 20_000, List.of(), List.of(), ""),
                new Backlog(
                        "payments",
                        30_000,
                        ACCOUNTS,
                        List.of(),
                        PAYMENT + " INSERT INTO entry VALUES (NULL, who, 1.25, NOW(6));"),
                new Backlog(
                        "bulk inserts",
                        400,
                        List.of(
                                NUMBERS,
                                THOUSAND,
                                "CREATE TABLE reading (id BIGINT PRIMARY KEY, sensor INT, value DOUBLE, label VARCHAR(64), at DATETIME(3), KEY (sensor))"),
                        List.of(),
                        "INSERT INTO reading SELECT n * 1000 + i, i, RAND(), SHA2(n + i, 224), NOW(3) FROM numbers;"),
                new Backlog(
                        "wide rows",
                        8_000,
                        List.of("CREATE TABLE wide (id BIGINT PRIMARY KEY, " + columns + ", body TEXT)"),
                        List.of(),
                        "INSERT INTO wide VALUES (n, " + "n, LEFT(SHA2(n, 256), 32), NOW(), ".repeat(20)
                                + "REPEAT(SHA2(n, 256), 48));" + " UPDATE wide SET a3 = a3 + 1 WHERE id = n DIV 2;"),
                new Backlog(
                        "foreign keys",
                        20_000,
                        List.of(
                                "CREATE TABLE purchase (id BIGINT PRIMARY KEY, code VARCHAR(20) NOT NULL UNIQUE, state VARCHAR(10))",
                                "CREATE TABLE line (id BIGINT AUTO_INCREMENT PRIMARY KEY, purchase BIGINT NOT NULL, article INT,"
                                        + " FOREIGN KEY (purchase) REFERENCES purchase (id) ON DELETE CASCADE)"),
                        List.of(),
                        "INSERT INTO purchase VALUES (n, CONCAT('P', n), 'new'); INSERT INTO line VALUES (NULL, n, 1), (NULL, n, 2), (NULL, n, 3);"
                                + " UPDATE purchase SET state = 'paid' WHERE id = n - 2000;"
                                + " IF n % 50 = 0 THEN DELETE FROM purchase WHERE id = n - 5000; END IF;"),
                new Backlog(
                        "triggers",
                        30_000,
                        ACCOUNTS,
                        List.of("CREATE TRIGGER audit AFTER UPDATE ON account FOR EACH ROW"
                                + " INSERT INTO entry VALUES (NULL, NEW.name, NEW.balance - OLD.balance, NEW.seen)"),
                        PAYMENT));
    }

    /** Returns its schema. */
    String prepare(Mesh mesh) throws SQLException {
        String schema = mesh.newSchema(tables.toArray(String[]::new));
        if (transaction.isEmpty()) {
            sysbench(mesh.east().in(schema), "prepare");
            return schema;
        }
        mesh.east()
                .in(schema)
                .execute(
                        "CREATE PROCEDURE work(n BIGINT, last BIGINT) BEGIN DECLARE who VARCHAR(40); WHILE n < last DO START TRANSACTION; "
                                + transaction + " COMMIT; SET n = n + 1; END WHILE; END");
        for (MeshSite site : mesh.sites()) {
            site.direct().in(schema).execute(triggers.toArray(String[]::new));
        }
        return schema;
    }

    void write(Login east, int round) throws SQLException {
        if (transaction.isEmpty()) {
            sysbench(east, "--threads=4", "--time=0", "--events=" + transactions, "run");
        } else {
            east.execute("CALL work(" + round * transactions + ", " + (round + 1) * transactions + ")");
        }
    }

    private static void sysbench(Login login, String... arguments) {
        Result result = Command.tool(
                        "sysbench",
                        "oltp_write_only",
                        "--mysql-host=" + login.host(),
                        "--mysql-port=" + login.port(),
                        "--mysql-user=" + login.user(),
                        "--mysql-password=" + login.password(),
                        "--mysql-db=" + login.schema(),
                        "--table-size=100000",
                        "--auto-inc=off")
                .arguments(arguments)
                .timeout(Duration.ofMinutes(5))
                .run();
        assertThat(result.exitCode()).as("%s", result).isZero();
    }
}
