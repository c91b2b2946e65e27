package io.bdrproxy.it.coordinate;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Costly;
import io.bdrproxy.it.harness.Driver;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshSite;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.it.harness.Thorough;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.assertj.core.api.Assertions;

class HeldWritersIT {
    private static final String[] SCHEMA = {
        "CREATE TABLE parent (id INT PRIMARY KEY)",
        "CREATE TABLE t (id INT PRIMARY KEY, parent INT, old INT, FOREIGN KEY (parent) REFERENCES parent (id) ON DELETE CASCADE)",
        "CREATE TABLE other (id INT PRIMARY KEY, v VARCHAR(40))",
        "INSERT INTO parent VALUES (1)",
        "INSERT INTO t VALUES (1, 1, 1)",
        "INSERT INTO other VALUES (1, '')"
    };
    private static final String DROP = "ALTER TABLE t DROP old";

    @EachKind
    @Costly(ServerKind.MYSQL)
    void everyRouteToTheTableWaitsAndAllElseGoesOn(ServerKind kind) throws SQLException {
        Shop shop = Shop.of(Mesh.shared(kind), SCHEMA);
        MeshSite east = shop.mesh().east();
        MeshSite west = shop.mesh().west();
        shop.at(east)
                .execute(
                        "CREATE TABLE inbox (id INT PRIMARY KEY)",
                        "CREATE VIEW through AS SELECT id FROM t",
                        "CREATE PROCEDURE put(n INT) INSERT INTO t (id) VALUES (n)",
                        "CREATE FUNCTION putting(n INT) RETURNS INT BEGIN CALL put(n); RETURN n; END");
        shop.coordinate("CREATE TRIGGER forward AFTER INSERT ON inbox FOR EACH ROW INSERT INTO t (id) VALUES (NEW.id)");
        List<String> writes = List.of(
                "INSERT INTO `t` (id) VALUES (2)",
                "INSERT INTO through VALUES (3)",
                "CALL put(4)",
                "SELECT putting(5)",
                "INSERT INTO inbox VALUES (6)",
                "/* it's */ DELETE FROM parent",
                "INSERT INTO t (id) VALUES (99)");
        List<Connection> clients = new ArrayList<>();
        try (Connection primary = shop.coordinating();
                Connection pin = shop.pin(east, "t");
                Connection direct = shop.direct(west).connect()) {
            var drop = Shop.start(primary, DROP);
            shop.awaitStep(east, "running", "");
            assertThat(shop.awaitStep(west, "drained", "")).isEqualTo("east");
            assertThat(shop.fences(west)).containsExactly("parent", "t");
            Queries.execute(direct, "SET @bdr_link = 1");
            for (String write : writes) {
                assertThat(Queries.failure(direct, write).getErrorCode())
                        .as(write)
                        .isEqualTo(8264);
            }

            List<CompletableFuture<Optional<SQLException>>> waiting = new ArrayList<>();
            for (String write : writes) {
                clients.add(shop.at(west).connect());
                waiting.add(Shop.start(clients.getLast(), write));
            }
            shop.at(west)
                    .execute(
                            "SELECT * FROM t",
                            "UPDATE other SET v = 'insert into t'",
                            "BEGIN",
                            "SELECT * FROM t",
                            "COMMIT");
            shop.mesh().awaitUntil("all wait", () -> waitingAt(west).size() == writes.size());
            long last =
                    clients.getLast().unwrap(org.mariadb.jdbc.Connection.class).getThreadId();
            shop.mesh().awaitUntil("the last is cancelled", () -> {
                west.root().execute("KILL QUERY " + last);
                return waiting.getLast().isDone();
            });
            assertThat(waiting.removeLast().join())
                    .get()
                    .extracting(SQLException::getErrorCode)
                    .isEqualTo(1317);
            assertThat(waiting).noneMatch(CompletableFuture::isDone);

            Queries.execute(pin, "COMMIT");
            assertThat(shop.end(drop)).isEmpty();
            waiting.forEach(write -> assertThat(shop.end(write)).isEmpty());
        } finally {
            for (Connection client : clients) {
                client.close();
            }
        }
        shop.awaitSettled();
        assertThat(shop.direct(east).value("SELECT GROUP_CONCAT(id ORDER BY id) FROM t"))
                .isEqualTo("2,3,4,5,6");
    }

    @EachKind
    @Costly(ServerKind.MYSQL)
    void aTransactionThatHasUsedTheTableFinishesFirst(ServerKind kind) throws SQLException {
        Shop shop = Shop.of(Mesh.shared(kind), SCHEMA);
        try (Connection primary = shop.coordinating();
                Connection client = shop.at(shop.mesh().west()).connect()) {
            Queries.execute(client, "BEGIN", "INSERT INTO t VALUES (2, 1, 2)");
            var drop = Shop.start(primary, DROP);
            shop.awaitStep(shop.mesh().west(), "holding", "");
            Queries.execute(client, "INSERT INTO t VALUES (3, 1, 3)", "COMMIT");
            assertThat(shop.end(drop)).isEmpty();
        }
        shop.awaitSettled();
        assertThat(shop.direct(shop.mesh().east()).value("SELECT COUNT(*) FROM t"))
                .isEqualTo("3");
    }

    @EachKind
    @Thorough
    void aWaitingTransactionWhoseLocksTheLinkNeedsIsRolledBack(ServerKind kind) throws SQLException {
        for (String locking : List.of("SELECT * FROM t", "UPDATE other SET v = 'west'")) {
            Shop shop = Shop.of(Mesh.shared(kind), SCHEMA);
            MeshSite east = shop.mesh().east();
            MeshSite west = shop.mesh().west();
            try (Connection primary = shop.coordinating();
                    Connection pin = shop.pin(east, "t");
                    Connection client = shop.at(west).connect(Driver.MYSQL, "useServerPrepStmts=true");
                    Connection innocent = shop.at(west).connect();
                    PreparedStatement insert = client.prepareStatement("INSERT INTO t (id) VALUES (?)")) {
                var drop = Shop.start(primary, DROP);
                shop.awaitStep(east, "running", "");
                Queries.execute(client, "BEGIN", locking);
                var spared = Shop.start(innocent, "BEGIN", "INSERT INTO t (id) VALUES (3)", "COMMIT");
                insert.setInt(1, 2);
                var held = CompletableFuture.supplyAsync(
                        () -> Assertions.catchThrowableOfType(SQLException.class, insert::execute),
                        Thread::startVirtualThread);
                shop.mesh().awaitUntil("both wait", () -> waitingAt(west).size() == 2);
                shop.at(east).execute("UPDATE other SET v = 'east'");
                Queries.execute(pin, "COMMIT");

                assertThat(shop.end(drop)).isEmpty();
                assertThat(held.join().getErrorCode()).as(locking).isEqualTo(1213);
                assertThat(shop.end(spared)).isEmpty();
                assertThat(insert.executeUpdate()).isOne();
            }
            shop.awaitSettled();
            assertThat(shop.direct(west).value("SELECT v FROM other")).isEqualTo("east");
        }
    }

    @EachKind
    @Thorough
    void aPreparedTransactionThatHasLostItsConnectionCommitsFirst(ServerKind kind) throws SQLException {
        Shop shop = Shop.of(Mesh.shared(kind), SCHEMA);
        Login west = shop.direct(shop.mesh().west());
        west.execute("XA START 'x'", "INSERT INTO t VALUES (2, 1, 2)", "XA END 'x'", "XA PREPARE 'x'");
        try (Connection primary = shop.coordinating()) {
            var drop = Shop.start(primary, DROP);
            try {
                shop.awaitStep(shop.mesh().east(), "holding", kind == ServerKind.MARIADB ? "XA" : "has used");
            } finally {
                west.execute("XA COMMIT 'x'");
            }
            assertThat(shop.end(drop)).isEmpty();
        }
        shop.awaitSettled();
        assertThat(shop.direct(shop.mesh().east()).value("SELECT COUNT(*) FROM t"))
                .isEqualTo("2");
    }

    private static List<List<String>> waitingAt(MeshSite site) throws SQLException {
        return site.direct()
                .rows("SELECT id FROM information_schema.processlist WHERE info LIKE 'SELECT CAST(%SLEEP(%'");
    }
}
