package io.bdrproxy.it.coordinate;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.Driver;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshSite;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.ProxyConfiguration;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.it.harness.Result;
import io.bdrproxy.it.harness.Thorough;
import io.bdrproxy.replicator.table.TriggerGuard;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Coordinated DDL on a managed service, beside other tools, and with many proxies. */
@Thorough
class SurroundingsIT {
    private static final int TIMED_STATEMENTS = 30;

    @EachKind
    void aManagedServiceRunsItOrNamesWhatItLacks(ServerKind kind) throws SQLException {
        try (Mesh mesh = Mesh.of(kind, 2).managed().start()) {
            Shop shop = Changes.shop(mesh);
            String trigger = "TRIGGER noted AFTER INSERT ON orders FOR EACH ROW ";
            String body = "INSERT INTO audit (token) VALUES (-NEW.token)";
            String account = ProxyConfiguration.SERVICE_USER;
            try (Load load = Changes.load(shop);
                    Connection primary = shop.coordinating()) {
                Changes.run(shop, load, Changes.ORDERS);

                CoordinatedDdlIT.assertRefused(primary, "CREATE " + trigger + body, "whose DEFINER is root@%");
                String own = "CREATE DEFINER = '" + account + "'@'%' " + trigger;
                CoordinatedDdlIT.assertRefused(primary, own + body, "cannot use BINLOG");
                Changes.run(shop, load, List.of(own + new TriggerGuard(account).around(body), "DROP TRIGGER noted"));

                mesh.west().direct().execute("SET GLOBAL log_bin_trust_function_creators = OFF");
                CoordinatedDdlIT.assertRefused(
                        primary,
                        "TRUNCATE events",
                        "west cannot take part, since log_bin_trust_function_creators is off");
                load.stop();
                assertThat(load.errors()).isEmpty();
            }
            shop.awaitSettled();
        }
    }

    @EachKind
    void unusualStatementsEndAlikeToo(ServerKind kind) throws SQLException {
        Shop shop = Shop.of(
                Mesh.shared(kind),
                "CREATE TABLE p (id INT PRIMARY KEY) PARTITION BY RANGE (id) (PARTITION a VALUES LESS THAN (10), PARTITION b VALUES LESS THAN (20), PARTITION c VALUES LESS THAN MAXVALUE)",
                "CREATE TABLE flat (id INT PRIMARY KEY)",
                "CREATE TABLE `名 '`` ?` (id INT PRIMARY KEY, a INT, b INT)",
                "CREATE TABLE x (id INT PRIMARY KEY)",
                "CREATE TABLE child (id INT PRIMARY KEY, x INT, CONSTRAINT f FOREIGN KEY (x) REFERENCES x (id) ON DELETE SET NULL)",
                "CREATE VIEW v AS SELECT 1 AS one",
                "INSERT INTO p VALUES (1), (11), (21)");
        List<String> statements = new ArrayList<>(List.of(
                "ALTER TABLE p EXCHANGE PARTITION a WITH TABLE flat",
                "ALTER TABLE p DROP PARTITION a",
                "ALTER TABLE `名 '`` ?` DROP a",
                "ALTER TABLE child DROP FOREIGN KEY f",
                "ALTER TABLE child DROP PRIMARY KEY, RENAME TO kid",
                "RENAME TABLE v TO w",
                "ALTER DATABASE CHARACTER SET cp1250",
                "DROP TABLE IF EXISTS missing, kid"));
        if (kind == ServerKind.MARIADB) {
            statements.addAll(
                    List.of(
                            "CREATE OR REPLACE TABLE x (n INT PRIMARY KEY)",
                            "EXECUTE IMMEDIATE 'TRUNCATE flat'",
                            "SET STATEMENT max_statement_time = 60 FOR ALTER TABLE x MODIFY n BIGINT",
                            "ALTER TABLE p CONVERT PARTITION b TO TABLE part",
                            "ALTER TABLE p REORGANIZE PARTITION c INTO (PARTITION c VALUES LESS THAN (30), PARTITION d VALUES LESS THAN MAXVALUE)"));
        }
        try (var load = new Load();
                Connection primary = shop.coordinating()) {
            load.start(shop.at(shop.mesh().west()), Load.of("INSERT INTO `名 '`` ?` (id) VALUES (#)"));
            for (String statement : statements) {
                Queries.execute(primary, statement);
                shop.mesh().awaitCaughtUp();
                shop.assertSameDefinitions();
            }
            try (Connection binary = shop.at(shop.mesh().east()).connect(Driver.MYSQL, "useServerPrepStmts=true");
                    PreparedStatement set = binary.prepareStatement("SET @bdr_coordinate = ?");
                    PreparedStatement drop = binary.prepareStatement("ALTER TABLE `名 '`` ?` DROP b")) {
                set.setInt(1, 1);
                set.execute();
                drop.execute();
            }
            assertThat(Queries.failure(primary, "DROP TABLE x, missing").getErrorCode())
                    .isEqualTo(1051);
            load.stop();
            assertThat(load.errors()).isEmpty();
        }
        shop.awaitSettled();
    }

    @EachKind
    void ptOnlineSchemaChangeIsStoppedAtItsTriggers(ServerKind kind) throws SQLException {
        Shop shop =
                Shop.of(Mesh.shared(kind), "CREATE TABLE t (id INT PRIMARY KEY, a INT)", "INSERT INTO t VALUES (1, 1)");
        List<String> before = shop.definitions(shop.mesh().east());

        Result plain = changeOnline(shop, "ADD b INT");
        assertThat(plain.exitCode()).isNotZero();
        assertThat(plain.out() + plain.err()).contains("would bring back rows", "SET @bdr_coordinate = 1");
        shop.awaitSettled();
        assertThat(shop.direct(shop.mesh().west()).rows("SHOW TABLES"))
                .containsExactlyInAnyOrder(List.of("t"), List.of("_t_new"));
        shop.coordinate("DROP TABLE _t_new");

        Result dropping = changeOnline(shop, "DROP a");
        assertThat(dropping.exitCode()).isNotZero();
        assertThat(dropping.out() + dropping.err()).contains("refuses DROP COLUMN a");
        shop.coordinate("DROP TABLE _t_new");
        assertThat(shop.definitions(shop.mesh().west())).isEqualTo(before);
    }

    private static Result changeOnline(Shop shop, String change) {
        Login login = shop.at(shop.mesh().east());
        return Command.tool(
                        "pt-online-schema-change",
                        "--no-version-check",
                        "--recursion-method=none",
                        "--execute",
                        "--alter",
                        change)
                .arguments("h=" + login.host() + ",P=" + login.port() + ",u=" + login.user() + ",p=" + login.password()
                        + ",D=" + login.schema() + ",t=t")
                .run();
    }

    /** It prints how long a secondary's writer waits. */
    @EachKind
    void everyProxyOfASiteHoldsItsWriters(ServerKind kind) throws SQLException {
        Shop shop =
                Shop.of(Mesh.shared(kind), "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, token BIGINT, c0 INT)");
        MeshSite west = shop.mesh().west();
        List<Duration> holds = new ArrayList<>();
        try (Proxy sidecar = west.secondCopy().set("links", List.of()).start();
                var timed = new Load();
                var reading = new Load();
                Connection primary = shop.coordinating()) {
            timed.start(shop.at(west), Load.of("INSERT INTO t (token) VALUES (#)"));
            timed.start(shop.direct(west).through(sidecar), Load.of("INSERT INTO t (token) VALUES (#)"));
            reading.start(
                    shop.direct(west).through(sidecar),
                    Load.of("BEGIN", "SELECT MAX(id) FROM t", "INSERT INTO t (token) VALUES (#)", "COMMIT"));
            for (int i = 0; i < TIMED_STATEMENTS; i++) {
                timed.awaitMore(shop.mesh());
                holds.add(timed.takeLongestWait());
                Queries.execute(primary, "ALTER TABLE t RENAME COLUMN c" + i + " TO c" + (i + 1));
            }
            timed.awaitMore(shop.mesh());
            holds.add(timed.takeLongestWait());
            timed.stop();
            reading.stop();
            assertThat(timed.errors()).isEmpty();
            assertThat(reading.errorsBeyondOneServer()).isEmpty();
            System.out.printf(
                    "FIGURE %s: holds in ms %s; %d errors after reads%n",
                    kind,
                    holds.stream().skip(1).map(Duration::toMillis).sorted().toList(),
                    reading.errors().size());
        }
        shop.awaitSettled();
    }
}
