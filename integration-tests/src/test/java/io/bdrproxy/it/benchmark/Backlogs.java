package io.bdrproxy.it.benchmark;

import static io.bdrproxy.it.benchmark.Backlog.repeating;
import static java.util.stream.Collectors.joining;

import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.MeshSite;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The loads: one for each kind of table and of change. */
final class Backlogs {
    private static final String NUMBERS = "CREATE TABLE numbers (i INT PRIMARY KEY)";
    private static final String THOUSAND = "INSERT INTO numbers VALUES "
            + IntStream.range(0, 1000).mapToObj(i -> "(" + i + ")").collect(joining(","));
    private static final String[] ACCOUNTS = {
        "CREATE TABLE account (name VARCHAR(40) PRIMARY KEY, balance DECIMAL(14,2) NOT NULL, seen DATETIME(6))",
        "INSERT INTO account SELECT CONCAT('user-', i, '@example.com'), 0, NULL FROM " + thousands("100"),
        "CREATE TABLE entry (id BIGINT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(40), amount DECIMAL(14,2), at TIMESTAMP(6) NULL, KEY (name))"
    };
    private static final String PAYMENT = "SET who = CONCAT('user-', n * 7919 % 100000, '@example.com');"
            + " UPDATE account SET balance = balance + 1.25, seen = NOW(6) WHERE name = who;";
    private static final String READING =
            "CREATE TABLE reading (id BIGINT PRIMARY KEY, sensor INT, value DOUBLE, label VARCHAR(64), at DATETIME(3), KEY (sensor))";
    private static final String READINGS = "INSERT INTO reading SELECT i, i % 1000, RAND(), SHA2(i, 224), NOW(3) FROM ";
    private static final String[] VISITS = {
        "CREATE TABLE visit (number INT, page VARCHAR(64), hits INT, at DATETIME(3))",
        "INSERT INTO visit SELECT i, SHA2(i, 224), 0, NOW(3) FROM " + thousands("5")
    };

    static final Backlog PAYMENTS =
            of("payments", 30_000, PAYMENT + " INSERT INTO entry VALUES (NULL, who, 1.25, NOW(6));", ACCOUNTS);

    private Backlogs() {}

    /** Those that the plan names. */
    static List<Backlog> chosen(Plan plan) {
        return Stream.of(smallTransactions(), kindsOfKey(), largeTransactions(), List.of(ddl()))
                .flatMap(List::stream)
                .filter(backlog -> plan.chooses(backlog.name()))
                .toList();
    }

    private static List<Backlog> smallTransactions() {
        String columns = IntStream.range(0, 20)
                .mapToObj(i -> "a%1$d INT, b%1$d VARCHAR(40), c%1$d DATETIME".formatted(i))
                .collect(joining(", "));
        return List.of(
                new Backlog(
                        "oltp_write_only",
                        20_000,
                        withNumbers(
                                "CREATE TABLE sbtest1 (id INT PRIMARY KEY, k INT NOT NULL DEFAULT 0, c CHAR(120) NOT NULL DEFAULT '',"
                                        + " pad CHAR(60) NOT NULL DEFAULT '', KEY (k))",
                                "INSERT INTO sbtest1 SELECT i + 1, CRC32(i) % 100000, LEFT(SHA2(i, 512), 119), LEFT(SHA2(i, 256), 59) FROM "
                                        + thousands("100")),
                        List.of(),
                        Backlogs::sysbench),
                PAYMENTS,
                of(
                        "wide rows",
                        8_000,
                        "INSERT INTO wide VALUES (n, " + "n, LEFT(SHA2(n, 256), 32), NOW(), ".repeat(20)
                                + "REPEAT(SHA2(n, 256), 48));" + " UPDATE wide SET a3 = a3 + 1 WHERE id = n DIV 2;",
                        "CREATE TABLE wide (id BIGINT PRIMARY KEY, " + columns + ", body TEXT)"),
                of(
                        "JSON and blobs",
                        3_000,
                        "INSERT INTO document VALUES (n, JSON_OBJECT('id', n, 'price', n * 0.25e0, 'tags', JSON_ARRAY('a', 'b', n),"
                                + " 'text', REPEAT(SHA2(n, 256), 12)), REPEAT(UNHEX(SHA2(n, 512)), 256));"
                                + " UPDATE document SET body = JSON_SET(body, '$.seen', n) WHERE id = n DIV 2;",
                        "CREATE TABLE document (id BIGINT PRIMARY KEY, body JSON, picture MEDIUMBLOB)"),
                of(
                        "foreign keys",
                        20_000,
                        "INSERT INTO purchase VALUES (n, CONCAT('P', n), 'new'); INSERT INTO line VALUES (NULL, n, 1), (NULL, n, 2), (NULL, n, 3);"
                                + " UPDATE purchase SET state = 'paid' WHERE id = n - 2000;"
                                + " IF n % 50 = 0 THEN DELETE FROM purchase WHERE id = n - 5000; END IF;",
                        "CREATE TABLE purchase (id BIGINT PRIMARY KEY, code VARCHAR(20) NOT NULL UNIQUE, state VARCHAR(10))",
                        "CREATE TABLE line (id BIGINT AUTO_INCREMENT PRIMARY KEY, purchase BIGINT NOT NULL, article INT,"
                                + " FOREIGN KEY (purchase) REFERENCES purchase (id) ON DELETE CASCADE)"),
                repeating(
                        "triggers",
                        30_000,
                        withNumbers(ACCOUNTS),
                        List.of("CREATE TRIGGER audit AFTER UPDATE ON account FOR EACH ROW"
                                + " INSERT INTO entry VALUES (NULL, NEW.name, NEW.balance - OLD.balance, NEW.seen)"),
                        PAYMENT));
    }

    private static List<Backlog> kindsOfKey() {
        return List.of(
                of(
                        "composite key",
                        8_000,
                        "INSERT INTO stock VALUES (n % 97, CONCAT('sku-', n), 1, NOW());"
                                + " UPDATE stock SET amount = amount + 1 WHERE shop = n DIV 2 % 97 AND sku = CONCAT('sku-', n DIV 2);",
                        "CREATE TABLE stock (shop INT, sku VARCHAR(20), amount INT, at DATETIME, PRIMARY KEY (shop, sku))"),
                of(
                        "string key",
                        8_000,
                        "INSERT INTO token VALUES (LEFT(SHA2(n, 256), 36), n, NOW());"
                                + " DELETE FROM token WHERE id = LEFT(SHA2(n DIV 2, 256), 36) AND n % 2 = 1;",
                        "CREATE TABLE token (id CHAR(36) PRIMARY KEY, owner INT, at DATETIME)"),
                of(
                        "a second unique key",
                        8_000,
                        "INSERT INTO member VALUES (n, CONCAT(n, '@example.com'), 'Ann');"
                                + " UPDATE member SET email = CONCAT(n, '@example.org') WHERE id = n DIV 2;",
                        "CREATE TABLE member (id BIGINT PRIMARY KEY, email VARCHAR(64) NOT NULL UNIQUE, name VARCHAR(40))"),
                of(
                        "no key",
                        1_000,
                        "INSERT INTO visit VALUES (n + 5000, SHA2(n, 224), 0, NOW(3));"
                                + " UPDATE visit SET hits = hits + 1 WHERE number = n * 7919 % 5000 LIMIT 1;",
                        VISITS));
    }

    private static List<Backlog> largeTransactions() {

        return List.of(
                of("bulk inserts", 400, READINGS + "(SELECT n * 1000 + i AS i FROM numbers) t;", READING),
                of(
                        "bulk updates",
                        100,
                        "UPDATE reading SET value = RAND(), at = NOW(3) WHERE id BETWEEN n % 100 * 1000 AND n % 100 * 1000 + 999;",
                        READING,
                        READINGS + thousands("100")),
                of(
                        "bulk deletes",
                        100,
                        "DELETE FROM reading WHERE id BETWEEN n * 1000 AND n * 1000 + 999;",
                        READING,
                        READINGS + thousands("$all")),
                of(
                        "bulk updates with no key",
                        10,
                        "UPDATE visit SET hits = hits + 1 WHERE number % 10 = n % 10;",
                        VISITS));
    }

    /** In fours: a table, a row, a column and an index. */
    private static Backlog ddl() {
        List<String> steps = List.of(
                "CREATE TABLE t%d (id INT PRIMARY KEY, name VARCHAR(40))",
                "INSERT INTO t%d VALUES (1, 'Ann')",
                "ALTER TABLE t%d ADD COLUMN age INT",
                "CREATE INDEX name ON t%d (name)");
        return new Backlog(
                "DDL",
                120,
                List.of(),
                List.of(),
                (east, schema, first, end) -> east.in(schema)
                        .execute(IntStream.range(first, end)
                                .mapToObj(n -> steps.get(n % steps.size()).formatted(n / steps.size()))
                                .toArray(String[]::new)));
    }

    private static Backlog of(String name, int transactions, String transaction, String... tables) {
        return repeating(name, transactions, withNumbers(tables), List.of(), transaction);
    }

    private static List<String> withNumbers(String... tables) {
        return Stream.concat(Stream.of(NUMBERS, THOUSAND), Stream.of(tables)).toList();
    }

    /** So many thousand values of {@code i}, from 0. */
    private static String thousands(String count) {
        return "(SELECT a.i * 1000 + b.i AS i FROM numbers a, numbers b WHERE a.i < " + count + " ORDER BY 1) t";
    }

    private static void sysbench(MeshSite east, String schema, int first, int end) {
        Login login = east.direct();
        Command.tool(
                        "sysbench",
                        "oltp_write_only",
                        "--mysql-host=" + login.host(),
                        "--mysql-port=" + login.port(),
                        "--mysql-user=" + login.user(),
                        "--mysql-password=" + login.password(),
                        "--mysql-db=" + schema,
                        "--table-size=100000",
                        "--auto-inc=off",
                        "--threads=4",
                        "--time=0",
                        "--events=" + (end - first),
                        "run")
                .timeout(Duration.ofMinutes(5))
                .run()
                .success();
    }
}
