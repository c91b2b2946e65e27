package io.bdrproxy.it.coordinate;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Costly;
import io.bdrproxy.it.harness.Driver;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshSite;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.it.harness.Thorough;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowingConsumer;
import org.mariadb.jdbc.message.client.ResetPacket;

class CoordinatedDdlIT {
    private static final int REFUSED = 8263;
    private static final String TABLE = "CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT)";

    @EachKind
    @Costly(ServerKind.MARIADB)
    void everyKindOfChangeReachesBothSitesWhileTheyWrite(ServerKind kind) throws SQLException {
        Shop shop = Changes.shop(Mesh.shared(kind));
        try (Load load = Changes.load(shop)) {
            Changes.run(shop, load, Changes.ORDERS);
            Changes.run(
                    shop,
                    load,
                    List.of(
                            "CREATE TRIGGER noted AFTER INSERT ON orders FOR EACH ROW INSERT INTO audit (token) VALUES (-NEW.token)",
                            "DROP TRIGGER noted"));
            load.stop();
            assertThat(load.errors()).isEmpty();
        }
        shop.awaitSettled();

        shop.coordinate("DROP DATABASE " + shop.schema());
        assertThat(shop.mesh().west().direct().rows("SHOW DATABASES LIKE '" + shop.schema() + "'"))
                .isEmpty();
    }

    @EachKind
    @Costly(ServerKind.MYSQL)
    void whatWouldDifferIsRefusedWithItsReasonBeforeAnythingIsHeld(ServerKind kind) throws SQLException {
        Shop shop = Shop.of(
                Mesh.shared(kind),
                TABLE,
                "CREATE PROCEDURE p() ALTER TABLE t DROP a",
                "INSERT INTO t VALUES (0, 0, 0)");
        String before = lastHold(shop);
        try (Connection primary = shop.coordinating()) {
            Map.of(
                            "ALTER TABLE t ADD c CHAR(36) DEFAULT (UUID()) UNIQUE",
                            "not known to be deterministic",
                            "ALTER TABLE t DROP a, ENGINE=MyISAM",
                            "engine",
                            "ALTER TABLE t MODIFY id INT AUTO_INCREMENT",
                            "id is 0 or NULL",
                            "RENAME TABLE t TO " + Mesh.MARKERS + ".t",
                            "cannot leave their database",
                            "CREATE TABLE u ENGINE=MEMORY SELECT * FROM t",
                            "cannot be coordinated",
                            "CALL p()",
                            "cannot be coordinated")
                    .forEach((statement, reason) -> assertRefused(primary, statement, reason));
            assertRefused(primary, "SET sql_log_bin = 0", "--set-gtid-purged=OFF");
        }
        try (Connection secondary = shop.at(shop.mesh().west()).connect()) {
            Queries.execute(secondary, Shop.COORDINATE);
            assertRefused(secondary, "ALTER TABLE t DROP a", "SET @bdr_coordinate = 1 at the primary site");
        }

        Login user = shop.mesh()
                .east()
                .database()
                .newUser("SELECT, UPDATE (a), ALTER ON " + shop.schema() + ".t")
                .in(shop.schema())
                .through(shop.mesh().east().proxy());
        try (Connection limited = user.connect()) {
            Queries.execute(limited, Shop.COORDINATE);
            for (String statement : List.of(
                    "TRUNCATE t",
                    "RENAME TABLE t TO u",
                    "CREATE UNIQUE INDEX i ON t (a)",
                    "CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW DO 0")) {
                assertThat(Queries.failure(limited, statement).getErrorCode())
                        .as(statement)
                        .isEqualTo(1142);
            }
            assertThat(Queries.failure(limited, "DROP DATABASE " + shop.schema())
                            .getErrorCode())
                    .isEqualTo(1044);
            assertThat(lastHold(shop)).isEqualTo(before);

            Queries.execute(limited, "ALTER TABLE t DROP a");
        }
        assertThat(lastHold(shop)).isNotEqualTo(before);
        shop.assertSameDefinitions();
    }

    @EachKind
    @Costly(ServerKind.MYSQL)
    void aSessionIsCoordinatedUntilItSaysZeroOrIsReset(ServerKind kind) throws SQLException {
        Shop shop = Shop.of(Mesh.shared(kind), TABLE, "INSERT INTO t VALUES (1, 1, 1), (2, 1, 2)");
        String explain = "ADMIN EXPLAIN BDR ALTER TABLE t DROP a";
        try (Connection primary = shop.at(shop.mesh().east()).connect(Driver.MARIADB, "useResetConnection=true")) {
            assertRefused(primary, "ALTER TABLE t DROP a", "SET @bdr_coordinate = 1 first");

            Queries.execute(primary, "set @BDR_coordinate=1", "SET @bdr_coordinate = NULL");
            assertThat(Queries.rows(primary, explain).getFirst().get(1)).isEqualTo("yes");
            assertThat(Queries.failure(primary, "ALTER TABLE t ADD UNIQUE (a)").getErrorCode())
                    .isEqualTo(1062);
            assertThat(shop.fences(shop.mesh().west())).isEmpty();
            Queries.execute(
                    primary,
                    "PREPARE s FROM 'ALTER TABLE t ADD UNIQUE (b)'",
                    "BEGIN",
                    "INSERT INTO t VALUES (3, 3, 3)",
                    "EXECUTE s",
                    "ROLLBACK");
            assertThat(shop.direct(shop.mesh().west()).rows("SHOW INDEX FROM t WHERE Key_name = 'b'"))
                    .hasSize(1);
            assertThat(shop.direct(shop.mesh().west()).value("SELECT COUNT(*) FROM t"))
                    .isEqualTo("3");

            Queries.execute(primary, "SET @bdr_coordinate = 0", "SET @bdr_coordinate = NULL");
            assertThat(Queries.rows(primary, explain).getFirst().get(1)).isEqualTo("no");
            Queries.execute(primary, Shop.COORDINATE);
            primary.unwrap(org.mariadb.jdbc.Connection.class).getClient().execute(ResetPacket.INSTANCE, true);
            assertThat(Queries.rows(primary, explain).getFirst().get(1)).isEqualTo("no");
        }
    }

    @EachKind
    @Costly(ServerKind.MARIADB)
    void withNoOtherSiteItIsRefused(ServerKind kind) throws SQLException {
        try (Connection alone = Proxy.shared(kind).newSchema().connect()) {
            Queries.execute(alone, "ADMIN SET BDR ROLE PRIMARY", TABLE, Shop.COORDINATE);
            assertRefused(alone, "ALTER TABLE t DROP a", "no other site is on record");
        }
    }

    @EachKind
    @Costly(ServerKind.MARIADB)
    void aSiteThatDoesNotAnswerIsNamedByTheDeadlineAndNothingChanges(ServerKind kind) throws SQLException {
        Shop shop = Shop.of(Mesh.shared(kind), TABLE);
        MeshSite west = shop.mesh().west();
        west.root().execute("ADMIN PAUSE BDR LINK east");
        try (Connection primary = shop.coordinating("SET lock_wait_timeout = 3")) {
            assertRefused(primary, "ALTER TABLE t DROP a", "waited 3 s for west");
        } finally {
            west.root().execute("ADMIN RESUME BDR LINK east");
        }
        shop.awaitSettled();
        assertThat(shop.direct(west).rows("SELECT a FROM t")).isEmpty();
    }

    @EachKind
    @Costly(ServerKind.MARIADB)
    void killQueryCancelsItWhileItWaits(ServerKind kind) throws SQLException {
        Shop shop = Shop.of(Mesh.shared(kind), TABLE);
        MeshSite east = shop.mesh().east();
        try (Connection primary = shop.coordinating();
                Connection unused = shop.pin(shop.mesh().west(), "t")) {
            String id = Queries.value(primary, "SELECT CONNECTION_ID()");
            var drop = Shop.start(primary, "ALTER TABLE t DROP a");
            shop.awaitStep(east, "holding", "west");
            east.root().execute("KILL QUERY " + id);

            assertThat(shop.end(drop))
                    .get()
                    .extracting(SQLException::getErrorCode)
                    .isEqualTo(1317);
            assertThat(Queries.rows(primary, "SELECT a FROM t")).isEmpty();
            assertThat(east.root().rows("ADMIN SHOW BDR DDL").getFirst().get(6)).isEqualTo("not run");
        }
        shop.awaitSettled();
    }

    @EachKind
    @Thorough
    void whatChangesWhileItWaitsIsLookedAtAgain(ServerKind kind) throws SQLException {
        Shop shop = Shop.of(Mesh.shared(kind), TABLE);
        Login east = shop.at(shop.mesh().east());
        assertRefusedAfter(
                shop,
                "DROP DATABASE " + shop.schema(),
                "was created meanwhile",
                pin -> east.execute("CREATE TABLE late (id INT PRIMARY KEY)"));
        assertRefusedAfter(
                shop,
                "DROP TABLE IF EXISTS later, t",
                "was created meanwhile",
                pin -> east.execute("CREATE TABLE later (id INT PRIMARY KEY)"));
        assertRefusedAfter(
                shop,
                "ALTER TABLE t MODIFY id INT AUTO_INCREMENT",
                "id is 0 or NULL",
                pin -> Queries.execute(pin, "INSERT INTO t VALUES (0, 0, 0)"));
    }

    /** The step is given a transaction at the secondary that has written the table, and is committed afterwards. */
    private static void assertRefusedAfter(
            Shop shop, String statement, String reason, ThrowingConsumer<Connection> meanwhile) throws SQLException {
        try (Connection primary = shop.coordinating();
                Connection pin = shop.pin(shop.mesh().west(), "t")) {
            Queries.execute(pin, "DELETE FROM t");
            var started = Shop.start(primary, statement);
            shop.awaitStep(shop.mesh().west(), "holding", "");
            meanwhile.accept(pin);
            Queries.execute(pin, "COMMIT");
            assertThat(shop.end(started).orElseThrow().getMessage()).contains(reason);
        }
        shop.awaitSettled();
    }

    static void assertRefused(Connection connection, String statement, String reason) {
        SQLException failure = Queries.failure(connection, statement);
        assertThat(failure.getMessage()).as(statement).contains(reason);
        assertThat(failure.getErrorCode()).as(statement).isEqualTo(REFUSED);
    }

    private static String lastHold(Shop shop) throws SQLException {
        return shop.mesh().west().direct().rows("SELECT token FROM _bdr.hold").toString();
    }
}
