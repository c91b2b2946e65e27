package io.bdrproxy.it.links;

import static io.bdrproxy.it.links.Sites.apart;
import static io.bdrproxy.it.links.Sites.everywhere;
import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshSite;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.it.verify.VerifyRun;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;

/** A link folds and reorders the writes of a batch. Whatever one site could do, the other must end with the same rows. */
class WorkloadIT {
    private static final long SEED = Long.getLong("bdr.seed", 4);
    private static final int STATEMENTS = Integer.getInteger("bdr.statements", 2500);
    private static final int KEYS = 12;

    /** A duplicate, a row still referred to, a missing parent, and cascades that clash or go too deep. */
    private static final Set<Integer> REFUSALS = Set.of(1062, 1451, 1452, 1761, 1762, 3008, 1296);

    /** Each has the columns id, a, b and v. */
    private static final Map<String, String> TABLES = new TreeMap<>(Map.ofEntries(
            Map.entry("plain", "PRIMARY KEY (id)"),
            Map.entry("uniques", "PRIMARY KEY (id), UNIQUE (a), UNIQUE (b)"),
            Map.entry("parent", "PRIMARY KEY (id), UNIQUE (a)"),
            Map.entry("restricted", "PRIMARY KEY (id), " + key("a", "parent (id)", "RESTRICT", "RESTRICT")),
            Map.entry("cascaded", "PRIMARY KEY (id), UNIQUE (a), " + key("a", "parent (id)", "CASCADE", "CASCADE")),
            Map.entry("nulled", "PRIMARY KEY (id), " + key("a", "parent (a)", "SET NULL", "SET NULL")),
            Map.entry(
                    "grandchild",
                    "PRIMARY KEY (id), " + key("a", "cascaded (a)", "CASCADE", "CASCADE") + ", "
                            + key("b", "nulled (id)", "RESTRICT", "CASCADE")),
            Map.entry("detail", "PRIMARY KEY (id, v), " + key("id", "parent (id)", "CASCADE", "CASCADE")),
            Map.entry(
                    "tree",
                    "PRIMARY KEY (id), " + key("a", "tree (id)", "CASCADE", "RESTRICT") + ", "
                            + key("b", "tree (id)", "SET NULL", "RESTRICT")),
            Map.entry("hen", "PRIMARY KEY (id), " + key("a", "egg (id)", "SET NULL", "CASCADE")),
            Map.entry("egg", "PRIMARY KEY (id), " + key("a", "hen (id)", "CASCADE", "CASCADE")),
            Map.entry("triggered", "PRIMARY KEY (id), UNIQUE (b), " + key("a", "parent (id)", "SET NULL", "CASCADE")),
            Map.entry("watched", "PRIMARY KEY (id), " + key("a", "triggered (id)", "CASCADE", "CASCADE")),
            Map.entry("keyless", key("a", "parent (id)", "CASCADE", "CASCADE"))));

    private final Random random = new Random(SEED);

    private static String key(String column, String parent, String onDelete, String onUpdate) {
        return "FOREIGN KEY (" + column + ") REFERENCES " + parent + " ON DELETE " + onDelete + " ON UPDATE "
                + onUpdate;
    }

    @EachKind
    void randomWritesEndEqual(ServerKind kind) throws Exception {
        Mesh mesh = Mesh.shared(kind);
        List<String> definitions = new ArrayList<>(
                List.of("SET foreign_key_checks = 0", "CREATE TABLE audit (id INT AUTO_INCREMENT PRIMARY KEY, v INT)"));
        TABLES.forEach((table, keys) -> definitions.add(
                "CREATE TABLE " + table + " (id INT NOT NULL, a INT, b INT, v INT NOT NULL, " + keys + ")"));
        String schema = mesh.newSchema(definitions.toArray(String[]::new));
        everywhere(
                mesh,
                schema,
                "CREATE TRIGGER inserted BEFORE INSERT ON triggered FOR EACH ROW SET NEW.v = NEW.v + 100",
                "CREATE TRIGGER updated AFTER UPDATE ON triggered FOR EACH ROW INSERT INTO audit (v) VALUES (NEW.v)",
                "CREATE TRIGGER deleted AFTER DELETE ON triggered FOR EACH ROW UPDATE plain SET v = v + 1 WHERE id = OLD.id");
        for (MeshSite writer : mesh.sites()) {
            apart(mesh, () -> write(writer.direct().in(schema)));
            mesh.awaitEqual(schema);
        }
        assertThat(mesh.east().conflicts(schema)).isEmpty();
        assertThat(mesh.west().conflicts(schema)).isEmpty();
    }

    /** Enough rows to go as row events. */
    @EachKind
    void uniqueValuesThatChangeHandsArriveAndAClashAmongThemStops(ServerKind kind) throws Exception {
        Mesh mesh = Mesh.shared(kind);
        String schema = mesh.newSchema(
                "CREATE TABLE seat (id INT PRIMARY KEY, place INT NOT NULL UNIQUE)",
                "INSERT INTO seat SELECT n, n FROM " + VerifyRun.numbers(100));
        Login east = mesh.east().in(schema);

        apart(
                mesh,
                () -> east.execute(
                        "UPDATE seat SET place = place + 1 ORDER BY id DESC", "INSERT INTO seat VALUES (0, 1)"));
        mesh.awaitEqual(schema);
        apart(
                mesh,
                () -> east.execute(
                        "BEGIN", "UPDATE seat SET place = -place", "UPDATE seat SET place = 102 + place", "COMMIT"));
        mesh.awaitEqual(schema);

        mesh.west().root().execute("ADMIN PAUSE BDR LINK east");
        VerifyRun.unlogged(mesh.west(), schema, "INSERT INTO seat VALUES (500, 1050)");
        east.execute("UPDATE seat SET place = place + 1000");
        mesh.west().root().execute("ADMIN RESUME BDR LINK east");
        mesh.west().awaitStopped("east", "1050");
        assertThat(mesh.west().in(schema).rows("SELECT id FROM seat WHERE place > 1000"))
                .containsExactly(List.of("500"));
        VerifyRun.unlogged(mesh.west(), schema, "DELETE FROM seat WHERE id = 500");
        mesh.west().root().execute("ADMIN RESUME BDR LINK east");
        mesh.awaitEqual(schema);
    }

    @EachKind
    void deletesThatAllowEachOtherKeepTheirOrder(ServerKind kind) throws Exception {
        Mesh mesh = Mesh.shared(kind);
        String schema = mesh.newSchema(
                "CREATE TABLE account (id INT PRIMARY KEY)",
                "CREATE TABLE invoice (id INT PRIMARY KEY, a INT, b INT, "
                        + key("a", "account (id)", "CASCADE", "CASCADE") + ", "
                        + key("b", "invoice (id)", "RESTRICT", "RESTRICT") + ")",
                "INSERT INTO account VALUES (1), (2), (3), (4)",
                "INSERT INTO invoice VALUES (1, 1, NULL), (2, 2, 1), (4, 4, NULL), (3, 3, 4)");
        mesh.east()
                .in(schema)
                .execute(
                        "BEGIN",
                        "DELETE FROM account WHERE id IN (2, 3)",
                        "DELETE FROM account WHERE id IN (1, 4)",
                        "COMMIT");
        mesh.awaitEqual(schema);
    }

    private void write(Login site) throws SQLException {
        int accepted = 0;
        try (Connection connection = site.connect()) {
            connection.setAutoCommit(false);
            for (int i = 0; i < STATEMENTS; i++) {
                try {
                    Queries.execute(connection, next());
                    accepted++;
                } catch (SQLException refused) {
                    assertThat(refused.getErrorCode()).as(refused.getMessage()).isIn(REFUSALS);
                }
                if (random.nextInt(8) == 0) {
                    connection.commit();
                }
            }
            connection.commit();
        }
        assertThat(accepted).isGreaterThan(STATEMENTS / 2);
    }

    private String[] next() {
        List<String> names = List.copyOf(TABLES.keySet());
        String table = random.nextInt(8) == 0 ? "parent" : names.get(random.nextInt(names.size()));
        String column = List.of("a", "b").get(random.nextInt(2));
        int one = random.nextInt(KEYS);
        int other = random.nextInt(KEYS);
        String where = random.nextInt(5) == 0
                ? " WHERE id BETWEEN " + one + " AND " + (one + 3) + " ORDER BY id DESC"
                : " WHERE id = " + one;
        String update = "UPDATE " + table + " SET ";
        return switch (random.nextInt(14)) {
            case 0, 1, 2, 3 -> new String[] {"INSERT IGNORE INTO " + table + " VALUES " + row() + ", " + row()};
            case 4 -> new String[] {"REPLACE INTO " + table + " VALUES " + row()};
            case 5 -> new String[] {"INSERT INTO " + table + " VALUES " + row() + " ON DUPLICATE KEY UPDATE v = v + 1"};
            case 6, 7 -> new String[] {update + "v = v + 1" + where};
            case 8, 9 -> new String[] {update + column + " = " + reference() + where};
            case 10 -> new String[] {update + "id = (id + " + other + ") % " + KEYS + where};
            case 11 -> swap(update, random.nextBoolean() ? "id" : column, one, other);
            default -> new String[] {"DELETE FROM " + table + where};
        };
    }

    private static String[] swap(String update, String column, int one, int other) {
        String step = update + column + " = %d WHERE " + column + " = %d";
        return new String[] {step.formatted(KEYS, one), step.formatted(one, other), step.formatted(other, KEYS)};
    }

    private String row() {
        return "(" + random.nextInt(KEYS) + ", " + reference() + ", " + reference() + ", " + random.nextInt(3) + ")";
    }

    private String reference() {
        return random.nextInt(3) == 0 ? "NULL" : Integer.toString(random.nextInt(KEYS));
    }
}
