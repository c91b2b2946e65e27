package io.bdrproxy.it.coordinate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Driver;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshSite;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.it.harness.Thorough;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Thorough
class ThreeSitesIT {
    private static final int RELEASES = 5;

    /** Each release changes the schema of tables that are being written, and their data in between. */
    @EachKind
    @Timeout(900)
    void aLongFlywayHistoryRunsThroughThePrimaryUnderLoad(ServerKind kind, @TempDir Path migrations)
            throws SQLException, IOException {
        List<String> history = new ArrayList<>(Changes.ORDERS);
        for (int release = 0; release < RELEASES; release++) {
            history.addAll(Stream.of(
                            "ALTER TABLE orders ADD COLUMN c# VARCHAR(10) DEFAULT '5'; ALTER TABLE orders MODIFY c# INT NOT NULL DEFAULT 5",
                            "CREATE TABLE l# (id INT, name VARCHAR(9)); INSERT INTO l# VALUES (1, 'a'), (2, NULL); UPDATE l# SET name = 'b' WHERE id = 2; ALTER TABLE l# MODIFY name VARCHAR(20) NOT NULL, ADD PRIMARY KEY (id)",
                            "INSERT INTO customers SELECT 100 * (# + 1) + id FROM l#; RENAME TABLE l# TO m#; ALTER TABLE orders RENAME COLUMN c# TO d#",
                            "DELETE FROM m#; DROP TABLE m#; ALTER TABLE orders DROP COLUMN d#")
                    .map(numbered(release))
                    .toList());
        }
        for (int i = 0; i < history.size(); i++) {
            Files.writeString(
                    migrations.resolve("V" + (i + 1) + "__step.sql"),
                    history.get(i).replace("; ", ";\n") + ";\n");
        }
        try (Mesh mesh = Mesh.of(kind, 3).start()) {
            Shop shop = Changes.shop(mesh);
            Login primary = shop.at(mesh.east());
            try (Load load = Changes.load(shop)) {
                load.awaitMore(mesh);
                int applied = Flyway.configure()
                        .dataSource(
                                primary.url(kind == ServerKind.MYSQL ? Driver.MYSQL : Driver.MARIADB),
                                primary.user(),
                                primary.password())
                        .locations("filesystem:" + migrations)
                        .baselineOnMigrate(true)
                        .baselineVersion("0")
                        .initSql(Shop.COORDINATE)
                        .load()
                        .migrate()
                        .migrationsExecuted;
                load.awaitMore(mesh);
                load.stop();
                assertThat(applied).isEqualTo(history.size());
                assertThat(load.errors()).isEmpty();
                System.out.printf(
                        "FIGURE %s: %d migrations beside %d units of work, none longer than %s%n",
                        kind, applied, load.done(), load.takeLongestWait());
            }
            shop.awaitSettled();
        }
    }

    private static UnaryOperator<String> numbered(int release) {
        return sql -> sql.replace("#", Integer.toString(release));
    }

    @EachKind
    void statementsTakeTurnsAndALostSiteCanBeGivenUp(ServerKind kind) throws SQLException {
        try (Mesh mesh = Mesh.of(kind, 3).start()) {
            Shop shop = Shop.of(mesh, "CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT, c INT, d INT, e INT, f INT)");
            aSecondarysWritesReachTheOtherFirst(shop);
            twoStatementsAndARoleChange(shop);
            aLostSecondary(shop);
            aLostPrimary(shop);
        }
    }

    private static void aSecondarysWritesReachTheOtherFirst(Shop shop) throws SQLException {
        Mesh mesh = shop.mesh();
        mesh.north().root().execute("ADMIN PAUSE BDR LINK west");
        shop.at(mesh.west()).execute("INSERT INTO t (id, a) VALUES (1, 1)");
        try (Connection primary = shop.coordinating()) {
            var drop = Shop.start(primary, "ALTER TABLE t DROP a");
            shop.awaitStep(mesh.east(), "preparing", "north");
            shop.at(mesh.west()).execute("INSERT INTO t (id, a) VALUES (2, 2)");
            mesh.north().root().execute("ADMIN RESUME BDR LINK west");
            assertThat(shop.end(drop)).isEmpty();
        }
        shop.awaitSettled();
    }

    private static void twoStatementsAndARoleChange(Shop shop) throws SQLException {
        MeshSite east = shop.mesh().east();
        try (Proxy other = east.secondCopy().start();
                Connection first = shop.coordinating("SET lock_wait_timeout = 60");
                Connection second = shop.direct(east).through(other).connect();
                Connection pin = shop.pin(east, "t")) {
            var one = Shop.start(first, "ALTER TABLE t DROP b");
            shop.awaitStep(east, "running", "");
            var two = Shop.start(second, Shop.COORDINATE, "SET lock_wait_timeout = 60", "ALTER TABLE t DROP c");
            assertThatThrownBy(() -> east.root().execute("ADMIN SET BDR ROLE SECONDARY"))
                    .hasMessageContaining("The role is unchanged");
            Queries.execute(pin, "COMMIT");
            assertThat(shop.end(one)).isEmpty();
            assertThat(shop.end(two)).isEmpty();
        }
        shop.awaitSettled();
        assertThat(shop.direct(shop.mesh().north()).rows("SHOW COLUMNS FROM t")).hasSize(4);
    }

    private static void aLostSecondary(Shop shop) throws SQLException {
        Mesh mesh = shop.mesh();
        mesh.north().proxy().kill();
        mesh.north().database().server().kill();
        try (Connection primary = shop.coordinating("SET lock_wait_timeout = 4")) {
            CoordinatedDdlIT.assertRefused(primary, "ALTER TABLE t DROP d", "for north (");
            mesh.east().root().execute("ADMIN REMOVE BDR SITE north FORCE");
            mesh.west().root().execute("ADMIN REMOVE BDR SITE north FORCE");
            Queries.execute(primary, "SET lock_wait_timeout = DEFAULT", "ALTER TABLE t DROP d");
        }
        assertThat(shop.definitions(mesh.west())).isEqualTo(shop.definitions(mesh.east()));
    }

    private static void aLostPrimary(Shop shop) throws SQLException {
        Mesh mesh = shop.mesh();
        try (Connection primary = shop.coordinating();
                Connection unused = shop.pin(mesh.east(), "t");
                Connection writer = shop.at(mesh.west()).connect()) {
            var drop = Shop.start(primary, "ALTER TABLE t DROP e");
            shop.awaitStep(mesh.east(), "running", "");
            mesh.east().proxy().kill();
            mesh.east().database().server().kill();
            assertThat(shop.end(drop)).isPresent();
            var write = Shop.start(writer, "INSERT INTO t (id, e) VALUES (3, 3)");
            mesh.west().awaitState("east", "disconnected");
            assertThat(shop.fences(mesh.west())).containsExactly("t");

            mesh.west().root().execute("ADMIN REMOVE BDR SITE east FORCE");
            assertThat(shop.end(write)).isEmpty();
            assertThat(shop.fences(mesh.west())).isEmpty();
        }
    }
}
