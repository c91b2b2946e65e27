package io.bdrproxy.it.links;

import static io.bdrproxy.it.links.BinlogTail.describe;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.cluster.gtid.Gtid;
import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.cluster.service.ServiceLogin;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.binlog.Binlog;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BinlogFaultsIT {
    private static final String TABLE = "CREATE TABLE t (id INT PRIMARY KEY)";

    private static final String BLOBS = "CREATE TABLE b (v LONGBLOB)";

    @TempDir
    Path scratch;

    @EachKind
    void aScratchDirectoryThatCannotBeUsedIsNamed(ServerKind kind) throws Exception {
        Path file = Files.createFile(scratch.resolve("file"));
        try (var tail = new BinlogTail(kind, file, BLOBS)) {
            assertThatThrownBy(() -> tail.log("INSERT b VALUES (REPEAT('x', 2000000))"))
                    .isInstanceOf(Stop.class)
                    .hasMessageContaining(file.toString());
        }
    }

    @EachKind
    void purgedTransactionsAreNamed(ServerKind kind) throws Exception {
        try (var tail = new BinlogTail(kind, scratch, TABLE)) {
            GtidPosition before = tail.position();
            Gtid lost = tail.log("INSERT t VALUES (1)").getFirst().gtid();
            tail.run("FLUSH BINARY LOGS");
            // A file stays while a dump is in it, so this also shows that closed readers' threads end.
            await().until(() -> {
                tail.run("PURGE BINARY LOGS TO '"
                        + Queries.column(tail.session, "SHOW BINARY LOGS").getLast() + "'");
                return Queries.column(tail.session, "SHOW BINARY LOGS").size() == 1 && dumps(tail) == 0;
            });

            assertThatThrownBy(() -> tail.drain(tail.open(tail.login(), before, BinlogTail.ALL)))
                    .isInstanceOf(Stop.class)
                    .hasMessageContainingAll("purged", (kind == ServerKind.MYSQL ? lost : before).toString());
            assertThat(Binlog.commitTime(tail.login(), before, lost)).isEmpty();
            assertThat(describe(tail.log("INSERT t VALUES (2)"))).containsExactly("INSERT t[2]");
        }
    }

    @EachKind
    void aMissingGrantOrAPositionOfTheOtherKindIsNamed(ServerKind kind) throws Exception {
        try (var tail = new BinlogTail(kind, scratch)) {
            Login nobody = tail.database.newUser();
            assertThatThrownBy(() -> tail.drain(
                            tail.open(BinlogTail.service(nobody, nobody.port()), tail.position(), BinlogTail.ALL)))
                    .isInstanceOf(Stop.class)
                    .hasMessageContaining("GRANT REPLICATION SLAVE ON *.* TO `" + nobody.user() + "`@`%`");
            GtidPosition foreign = GtidPosition.parse(kind == ServerKind.MYSQL ? "0-1-5" : UUID.randomUUID() + ":1");
            assertThatThrownBy(() -> tail.open(tail.login(), foreign, BinlogTail.ALL))
                    .isInstanceOf(Stop.class)
                    .hasMessageContaining("notation");
        }
    }

    @EachKind
    void readersLeaveEachOtherAloneOverTlsToo(ServerKind kind) throws Exception {
        try (var tail = new BinlogTail(kind, scratch, TABLE)) {
            Login secure = tail.database.newUser("REPLICATION SLAVE ON *.*");
            tail.run("ALTER USER " + secure.user() + " REQUIRE SSL");
            List<Binlog> logs = new ArrayList<>();
            for (ServiceLogin login : List.of(tail.login(), BinlogTail.service(secure, secure.port()), tail.login())) {
                logs.add(tail.open(login, tail.position(), BinlogTail.ALL));
                logs.getLast().next();
            }
            tail.run("INSERT t VALUES (1)");

            for (Binlog log : logs) {
                assertThat(describe(tail.drain(log))).containsExactly("INSERT t[1]");
                CompletableFuture<Throwable> ended = readUntilFailure(log);
                log.close();
                assertThat(ended.get()).isInstanceOf(SQLException.class).hasMessageContaining("it was closed");
            }
        }
    }

    @EachKind
    void damageOnTheWayIsNoticed(ServerKind kind) throws Exception {
        try (var tail = new BinlogTail(kind, scratch, BLOBS);
                var wire = new FaultyWire(tail.root)) {

            Binlog log = tail.open(BinlogTail.service(tail.reader(), wire.port()), tail.position(), BinlogTail.ALL);
            wire.alter(bytes -> bytes.replace("pay 100", "pay 900"));
            tail.run("INSERT b VALUES ('pay 100')");

            assertThatThrownBy(() -> tail.drain(log))
                    .isInstanceOf(SQLException.class)
                    .hasMessageContaining("checksum");
        }
    }

    /** The wait is the reader's own, whatever the server, so one kind is enough. */
    @Test
    void aSilentConnectionFails() throws Exception {
        try (var tail = new BinlogTail(Needs.kinds().getFirst(), scratch);
                var wire = new FaultyWire(tail.root)) {
            Binlog log = tail.open(BinlogTail.service(tail.reader(), wire.port()), tail.position(), BinlogTail.ALL);
            tail.drain(log);
            wire.alter(bytes -> "");

            assertThat(readUntilFailure(log).get())
                    .isInstanceOf(SQLException.class)
                    .hasMessageContaining("silent");
        }
    }

    private static CompletableFuture<Throwable> readUntilFailure(Binlog log) {
        return CompletableFuture.<Throwable>supplyAsync(() -> catchThrowable(() -> {
                    while (true) {
                        log.next();
                    }
                }))
                .orTimeout(30, TimeUnit.SECONDS);
    }

    private static int dumps(BinlogTail tail) throws SQLException {
        return Integer.parseInt(Queries.value(
                tail.session,
                "SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE USER = '"
                        + tail.reader().user() + "'"));
    }
}
