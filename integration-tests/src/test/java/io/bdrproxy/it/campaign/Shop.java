package io.bdrproxy.it.campaign;

import static java.util.stream.Collectors.joining;

import io.bdrproxy.it.campaign.Operation.Append;
import io.bdrproxy.it.campaign.Operation.Create;
import io.bdrproxy.it.campaign.Operation.Drop;
import io.bdrproxy.it.campaign.Operation.Forbidden;
import io.bdrproxy.it.campaign.Operation.Overwrite;
import io.bdrproxy.it.campaign.Operation.Read;
import io.bdrproxy.it.campaign.Operation.Ticket;
import io.bdrproxy.it.campaign.Operation.Transfer;
import io.bdrproxy.it.harness.Login;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** The application: its tables, and each thing that its clients do. */
final class Shop {
    static final String FORBIDDEN = "forbidden_";

    private static final int PARCELS = 12;
    private static final int MOST_OF_A_KIND = 3;
    private static final Duration LIFE_OF_A_KEY = Duration.ofSeconds(2);

    private Shop() {}

    static void create(Login primary, List<String> sites) throws SQLException {
        primary.in("").execute("CREATE DATABASE shop");
        primary.execute(
                "CREATE TABLE entry (id BIGINT AUTO_INCREMENT PRIMARY KEY, operation BIGINT NOT NULL)",
                "CREATE TABLE reply (id BIGINT AUTO_INCREMENT PRIMARY KEY, entry BIGINT NOT NULL, operation BIGINT NOT NULL, FOREIGN KEY (entry) REFERENCES entry (id))",
                // With no key, a row that is applied twice is there twice.
                "CREATE TABLE note (operation BIGINT NOT NULL)",
                "CREATE TABLE register (name VARCHAR(32) PRIMARY KEY, operation BIGINT NOT NULL)",
                "CREATE TABLE ticket (site VARCHAR(16) PRIMARY KEY, number BIGINT NOT NULL)",
                "CREATE TABLE account (site VARCHAR(16), side INT, balance BIGINT NOT NULL, PRIMARY KEY (site, side))",
                "CREATE TABLE parcel (site VARCHAR(16), part INT, operation BIGINT NOT NULL, filler MEDIUMTEXT, PRIMARY KEY (site, part))",
                "CREATE TABLE marker (name VARCHAR(64) PRIMARY KEY)",
                "SET @bdr_coordinate = 1",
                "CREATE TRIGGER noted AFTER INSERT ON reply FOR EACH ROW INSERT INTO note (operation) VALUES (NEW.operation)");
        for (String site : sites) {
            primary.execute(
                    "INSERT INTO ticket VALUES ('%s', 0)".formatted(site),
                    "INSERT INTO account VALUES ('%1$s', 0, 0), ('%1$s', 1, 0)".formatted(site),
                    IntStream.range(0, PARCELS)
                            .mapToObj(part -> "('%s', %d, 0, REPEAT('x', 48000))".formatted(site, part))
                            .collect(joining(", ", "INSERT INTO parcel VALUES ", "")));
        }
    }

    /** Several statements, and a child of the newest row from any site. */
    static void transfer(Caller caller) throws SQLException {
        caller.execute(
                "BEGIN",
                "UPDATE account SET balance = balance - " + caller.id() + " WHERE side = 0 AND site = '" + caller.site
                        + "'");
        List<String> parent = caller.column("SELECT id FROM entry ORDER BY id DESC LIMIT 1");
        caller.prepared("INSERT INTO entry (operation) VALUES (?)");
        caller.prepared("INSERT INTO reply (entry, operation) VALUES ("
                + (parent.isEmpty() ? "LAST_INSERT_ID()" : parent.getFirst()) + ", ?)");
        caller.execute("UPDATE account SET balance = balance + " + caller.id() + " WHERE side = 1 AND site = '"
                + caller.site + "'");
        caller.commit(new Transfer());
    }

    /** The one kind of statement that a proxy may send twice. */
    static void autocommit(Caller caller) throws SQLException {
        caller.decide(new Append(2));
        caller.prepared("INSERT INTO note (operation) VALUES (?), (?)");
    }

    static void ticket(Caller caller) throws SQLException {
        String where = " WHERE site = '" + caller.site + "'";
        caller.execute("BEGIN", "UPDATE ticket SET number = number + 1" + where);
        long number = Long.parseLong(
                caller.column("SELECT number FROM ticket" + where).getFirst());
        mark(caller);
        caller.commit(new Ticket(number));
    }

    /** Keys are short-lived, so that few writes are covered up by later ones. */
    static void overwrite(Caller caller, Random random) throws SQLException {
        String key = "k" + System.nanoTime() / LIFE_OF_A_KEY.toNanos() + "-" + random.nextInt(3);
        String where = " WHERE name = '" + key + "'";
        caller.execute("BEGIN");
        List<String> found = caller.column("SELECT operation FROM register" + where + " FOR UPDATE");
        boolean deletes = !found.isEmpty() && random.nextInt(4) == 0;
        caller.execute(
                found.isEmpty()
                        ? "INSERT INTO register (name, operation) VALUES ('" + key + "', " + caller.id() + ")"
                        : deletes
                                ? "DELETE FROM register" + where
                                : "UPDATE register SET operation = " + caller.id() + where);
        mark(caller);
        caller.commit(
                new Overwrite(key, found.isEmpty() ? Overwrite.NOBODY : Long.parseLong(found.getFirst()), deletes));
    }

    /** Large enough that a link puts it in scratch. */
    static void parcels(Caller caller) throws SQLException {
        caller.execute("BEGIN", "UPDATE parcel SET operation = " + caller.id() + " WHERE site = '" + caller.site + "'");
        mark(caller);
        caller.commit(new Append(1));
    }

    private static void mark(Caller caller) throws SQLException {
        caller.execute("INSERT INTO note (operation) VALUES (" + caller.id() + ")");
    }

    static void audit(Caller caller) throws SQLException {
        caller.decide(new Read(caller.column("""
                SELECT CONCAT('accounts of ', site) FROM account GROUP BY site HAVING SUM(balance) <> 0
                UNION ALL SELECT CONCAT('parcels of ', site) FROM parcel GROUP BY site HAVING MIN(operation) <> MAX(operation)""")));
    }

    /** At the primary. Most of it changes tables that all sites are writing, and most drops are coordinated. */
    static void migrate(Caller caller, Random random) throws SQLException {
        String table = List.of("register", "register", "reply", "note").get(random.nextInt(4));
        switch (random.nextInt(5)) {
            case 0, 1 ->
                change(
                        caller,
                        "column_",
                        "SELECT column_name FROM information_schema.columns WHERE table_name = '" + table + "'",
                        "ALTER TABLE " + table + " ADD COLUMN %s INT DEFAULT " + random.nextInt(100),
                        "ALTER TABLE " + table + " DROP COLUMN %s");
            case 2 ->
                change(
                        caller,
                        "index_",
                        "SELECT index_name FROM information_schema.statistics WHERE table_name = 'register'",
                        "CREATE INDEX %s ON register (operation)",
                        "DROP INDEX %s ON register");
            case 3 -> change(caller, "table_", "SHOW TABLES", "CREATE TABLE %s (id INT PRIMARY KEY)", "DROP TABLE %s");
            default ->
                change(caller, "view_", "SHOW TABLES", "CREATE VIEW %s AS SELECT site FROM ticket", "DROP VIEW %s");
        }
    }

    private static void change(Caller caller, String prefix, String listing, String create, String drop)
            throws SQLException {
        List<String> present = caller.column(listing).stream()
                .filter(name -> name.startsWith(prefix))
                .toList();
        boolean drops = present.size() >= MOST_OF_A_KIND;
        String name = drops ? present.getFirst() : prefix + caller.id();
        caller.execute("SET @bdr_coordinate = 1");
        caller.decide(drops ? new Drop(name) : new Create(name));
        caller.execute((drops ? drop : create).formatted(name));
    }

    static void trespass(Caller caller, boolean atPrimary) throws SQLException {
        String name = FORBIDDEN + caller.id();
        caller.decide(new Forbidden(name));
        caller.execute(
                atPrimary
                        ? "CREATE UNIQUE INDEX " + name + " ON ticket (site, number)"
                        : "CREATE TABLE " + name + " (id INT PRIMARY KEY)");
    }
}
