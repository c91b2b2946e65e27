package io.bdrproxy.it.links;

import static io.bdrproxy.it.harness.Queries.execute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.table.TriggerGuard;
import io.bdrproxy.replicator.value.Row;
import io.bdrproxy.replicator.write.Pipe;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** What the target limits: packets, grants and the sockets' buffers. */
class PipeIT {
    @EachKind
    void valuesUpToTheLargestPacketFit(ServerKind kind) throws Exception {
        Database database = Database.shared(kind);
        String usual = database.root().value("SELECT @@global.max_allowed_packet");
        // A session keeps the limit that it was opened under.
        database.root().execute("SET GLOBAL max_allowed_packet = 1048576");
        try (var small = new Pipe(Copier.service(database.root()).getConnection())) {
            database.root().execute("SET GLOBAL max_allowed_packet = " + usual);
            try (var copier = new Copier(database, database, small, "root")) {
                for (String key : List.of("PRIMARY KEY", "")) {
                    String table = "t" + key.length();
                    copier.create(
                            table,
                            "(id INT " + key
                                    + ", a LONGBLOB, b LONGTEXT CHARACTER SET utf8mb4, c LONGTEXT CHARACTER SET gbk, j JSON)",
                            false);
                    copier.mirror(
                            table,
                            "INSERT INTO " + table
                                    + " VALUES (1, REPEAT('\\\\', 1048576), REPEAT('表', 349525), REPEAT('表', 9999), JSON_ARRAY(REPEAT('é', 400000)))",
                            "UPDATE " + table + " SET a = REPEAT('''', 1048576)",
                            "DELETE FROM " + table);
                }
                assertThatThrownBy(() -> copier.copy("INSERT INTO t0 (a) VALUES (REPEAT('a', 1048577))"))
                        .isInstanceOf(Stop.class)
                        .hasMessageContaining("max_allowed_packet");
                copier.create("replayed", "(a LONGBLOB)", true);
                copier.mirror("replayed", "INSERT INTO replayed VALUES (REPEAT('a', 700000))");
                assertThatThrownBy(() -> copier.copy("INSERT INTO replayed VALUES (REPEAT('a', 900000))"))
                        .isInstanceOf(Stop.class)
                        .hasMessageContaining("max_allowed_packet");
            }
        } finally {
            database.root().execute("SET GLOBAL max_allowed_packet = " + usual);
        }
    }

    @EachKind
    void withoutBinlogTriggersMustSkipTheAccount(ServerKind kind) throws Exception {
        Database database = Database.shared(kind);
        Login account = database.newUser("SELECT, INSERT, UPDATE, DELETE, TRIGGER, PROCESS ON *.*", "ALL ON _bdr.*");
        try (var copier =
                new Copier(database, database, new Pipe(Copier.service(account).getConnection()), account.user())) {
            copier.create("t", "(id INT PRIMARY KEY, e ENUM('😀'), v INT) CHARACTER SET utf8mb4", false);
            execute(copier.target, "CREATE TRIGGER doubling BEFORE INSERT ON t FOR EACH ROW SET NEW.v = NEW.v * 2");
            String body = new TriggerGuard(account.user()).around("<the present body>");
            assertThatThrownBy(() -> copier.copy("INSERT INTO t VALUES (1, 1, 1)"))
                    .isInstanceOf(Stop.class)
                    .hasMessageContainingAll(
                            kind == ServerKind.MYSQL ? "GRANT REPLICATION_APPLIER" : "GRANT BINLOG REPLAY", body);
            copier.pipe.ask("ROLLBACK");

            execute(
                    copier.target,
                    "DROP TRIGGER doubling",
                    "CREATE TRIGGER doubling BEFORE INSERT ON t FOR EACH ROW "
                            + body.replace("<the present body>", "SET NEW.v = NEW.v * 2"));
            copier.tables.forget();
            copier.mirror("t", "INSERT INTO t VALUES (2, 'wrong', 1)");
            execute(copier.target, "INSERT INTO t VALUES (3, 1, 1)");
            assertThat(Queries.column(copier.target, "SELECT v FROM t ORDER BY id"))
                    .containsExactly("1", "2");
        }
    }

    @EachKind
    void replayedRowsBelongToTheTransactionAndLeaveTheSessionAlone(ServerKind kind) throws Exception {
        Database database = Database.shared(kind);
        Login account = database.newUser("SELECT, INSERT, UPDATE, DELETE, TRIGGER, PROCESS, "
                + (kind == ServerKind.MYSQL ? "REPLICATION_APPLIER" : "BINLOG REPLAY") + " ON *.*");
        try (var copier =
                new Copier(database, database, new Pipe(Copier.service(account).getConnection()), account.user())) {
            copier.create("t", "(id INT PRIMARY KEY)", true);
            String session =
                    "SELECT CONCAT_WS('|', @@sql_mode, @@foreign_key_checks, @@unique_checks, @@autocommit, @@server_id, @@time_zone, MICROSECOND(NOW(6)) + MICROSECOND(SYSDATE(6)) > 0, ABS(TIMESTAMPDIFF(MINUTE, NOW(), SYSDATE())))";
            String before = Queries.value(copier.pipe.connection(), session);
            copier.mirror("t", "INSERT INTO t VALUES (1)");
            Row row = copier.log("INSERT INTO t VALUES (2)")
                    .getFirst()
                    .changes()
                    .getFirst()
                    .after();
            copier.writer.insert(copier.table("t"), List.of(row));
            assertThat(copier.lock(copier.table("t"), List.of(row))).hasSize(1);
            assertThat(Queries.value(copier.pipe.connection(), session)).isEqualTo(before);
            copier.writer.insert(copier.table("t"), List.of(row));
            assertThatThrownBy(copier.pipe::flush)
                    .isInstanceOfSatisfying(
                            SQLException.class,
                            failure -> assertThat(failure.getErrorCode()).isEqualTo(1062));
            copier.pipe.ask("ROLLBACK");
            assertThat(Queries.column(copier.target, "SELECT id FROM t")).containsExactly("1");
            copier.mirror("t", "INSERT INTO t VALUES (3)");
        }
    }

    @EachKind
    void longRepliesAndLongStatementsDoNotBlockEachOther(ServerKind kind) throws Exception {
        try (var pipe = new Pipe(Copier.service(Database.shared(kind).root()).getConnection())) {
            List<Integer> lengths = new ArrayList<>();
            pipe.add(
                    "SELECT REPEAT('a', 17000000)",
                    rows -> lengths.add(rows.getFirst().get(0).length));
            pipe.add("DO '" + "a".repeat(17_000_000) + "'");
            pipe.add("SET NAMES gbk");
            pipe.add("DO first");
            pipe.add("DO second");
            assertThatThrownBy(pipe::flush).hasMessageContaining("first");
            assertThat(lengths).containsExactly(17_000_000);
            pipe.reset();
            assertThat(Queries.value(pipe.connection(), "SELECT '😀'")).isEqualTo("😀");
        }
    }
}
