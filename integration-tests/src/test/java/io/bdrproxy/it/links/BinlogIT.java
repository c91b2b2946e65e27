package io.bdrproxy.it.links;

import static io.bdrproxy.it.links.BinlogTail.describe;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.cluster.gtid.Gtid;
import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.cluster.service.ServiceLogin;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.ReplicatedPair;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.binlog.Binlog;
import io.bdrproxy.replicator.binlog.Body;
import io.bdrproxy.replicator.binlog.Entry;
import io.bdrproxy.replicator.binlog.Group;
import io.bdrproxy.replicator.binlog.Offset;
import io.bdrproxy.replicator.binlog.Rows;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BinlogIT {
    private static final String TABLE = "CREATE TABLE t (id INT PRIMARY KEY)";

    private static final String BLOBS = "CREATE TABLE b (v LONGBLOB)";

    @TempDir
    Path scratch;

    @EachKind
    void transactionsArriveWholeWithOnlyTheRowsThatAreKept(ServerKind kind) throws Exception {
        try (var tail = new BinlogTail(kind, scratch, TABLE, "CREATE TABLE u (id INT)")) {
            Binlog log = tail.open(tail.login(), tail.position(), (first, table) -> first.equals(table));
            tail.run(
                    kind == ServerKind.MYSQL
                            ? "SET binlog_rows_query_log_events = 1"
                            : "SET binlog_annotate_row_events = 1",
                    "BEGIN",
                    "INSERT t VALUES (1), (2)",
                    "INSERT u VALUES (9)",
                    "UPDATE t SET id = 3 WHERE id = 2",
                    "COMMIT",
                    "FLUSH LOCAL TABLES t",
                    "SET foreign_key_checks = 0",
                    "DELETE FROM t WHERE id = 1");
            List<Group> groups = tail.drain(log);

            assertThat(describe(groups)).containsExactly("INSERT t[1, 2] UPDATE t[2, 3]", "DELETE t[1]");
            Group first = groups.getFirst();
            assertThat(first.body().tables()).extracting(ObjectName::name).containsExactly("t", "u");
            assertThat(first.body().hasStatements()).isFalse();
            assertThat(first.serverId()).hasToString(tail.root.value("SELECT @@server_id"));
            assertThat(rows(first).checksForeignKeys()).isTrue();
            assertThat(rows(groups.getLast()).checksForeignKeys()).isFalse();
            assertThat(rows(groups.getLast()).table()).isSameAs(rows(first).table());
        }
    }

    @EachKind
    void xaGivesItsHalvesUnderOneName(ServerKind kind) throws Exception {
        try (var tail = new BinlogTail(kind, scratch, TABLE)) {
            List<Group> groups = tail.log(
                    "XA START 'a', 'z', 7",
                    "INSERT t VALUES (1)",
                    "XA END 'a', 'z', 7",
                    "XA PREPARE 'a', 'z', 7",
                    "XA COMMIT 'a', 'z', 7",
                    "XA START 'b'",
                    "INSERT t VALUES (2)",
                    "XA END 'b'",
                    "XA PREPARE 'b'",
                    "XA ROLLBACK 'b'",
                    "XA START 'c'",
                    "INSERT t VALUES (3)",
                    "XA END 'c'",
                    "XA COMMIT 'c' ONE PHASE");

            assertThat(describe(groups))
                    .containsExactly(
                            "INSERT t[1] XA_PREPARE X'61',X'7a',7",
                            "XA_COMMIT X'61',X'7a',7",
                            "INSERT t[2] XA_PREPARE X'62',X'',1",
                            "XA_ROLLBACK X'62',X'',1",
                            "INSERT t[3]");
        }
    }

    @EachKind
    void rowsThatWereRolledBackAreGone(ServerKind kind) throws Exception {
        try (var tail = new BinlogTail(kind, scratch, TABLE, "CREATE TABLE m (id INT) ENGINE = MyISAM", BLOBS)) {
            // With GTIDs, MySQL lets a transaction write to MyISAM only before it writes to InnoDB.
            List<Group> groups = tail.log(
                    "BEGIN",
                    "INSERT m VALUES (7)",
                    "INSERT t VALUES (1)",
                    "SAVEPOINT `é``a`",
                    "INSERT t VALUES (2)",
                    "SAVEPOINT b",
                    "INSERT b VALUES (REPEAT('x', 3000000))",
                    "SET sql_mode = 'ANSI_QUOTES'",
                    "ROLLBACK TO \"E`A\"",
                    "INSERT t VALUES (4)",
                    "SAVEPOINT b",
                    "INSERT t VALUES (5)",
                    "SAVEPOINT b",
                    "INSERT t VALUES (6)",
                    "ROLLBACK TO b",
                    "COMMIT",
                    "BEGIN",
                    "SAVEPOINT early",
                    "INSERT m VALUES (8)",
                    "INSERT t VALUES (10)",
                    "ROLLBACK TO early",
                    "INSERT t VALUES (11)",
                    "COMMIT",
                    "BEGIN",
                    "INSERT m VALUES (9)",
                    "INSERT t VALUES (20)",
                    "ROLLBACK");

            String kept = "INSERT t[1] INSERT t[4] INSERT t[5]";
            assertThat(describe(groups))
                    .filteredOn(line -> !line.isEmpty())
                    .containsExactly("INSERT m[7]", kept, "INSERT m[8]", "INSERT t[11]", "INSERT m[9]");
            Body body = groups.get(describe(groups).indexOf(kept)).body();
            assertThat(body.spilled())
                    .as("MariaDB logs what it has rolled back")
                    .isEqualTo(kind == ServerKind.MARIADB);
            assertThat(body.tables()).extracting(ObjectName::name).containsExactly("t");
        }
    }

    @EachKind
    void aLargeRowArrivesExactlyThroughAFileWithoutAName(ServerKind kind) throws Exception {
        var block = new byte[1009];
        new Random(1).nextBytes(block);
        ByteBuffer value = ByteBuffer.allocate(17_000 * block.length);
        while (value.hasRemaining()) {
            value.put(block);
        }
        value.flip();
        try (var tail = new BinlogTail(kind, scratch, BLOBS, TABLE)) {
            for (boolean compressed : List.of(false, true)) {
                Binlog log = tail.open();
                List<Group> small;
                compress(tail, compressed);
                try (PreparedStatement insert = tail.session.prepareStatement("INSERT b VALUES (REPEAT(?, 17000))")) {
                    insert.setBytes(1, block);
                    insert.execute();
                    small = tail.log(
                            "REPLACE t VALUES (1), (2), (3), (4), (5), (6)",
                            "UPDATE t SET id = -id WHERE id > 3",
                            "DELETE FROM t",
                            "ALTER TABLE t COMMENT 'long enough to compress'");
                } finally {
                    compress(tail, false);
                }
                Group group = tail.drain(log).getFirst();

                assertThat(describe(small))
                        .containsExactly(
                                "INSERT t[1, 2, 3, 4, 5, 6]",
                                "UPDATE t[4, -4, 5, -5, 6, -6]",
                                "DELETE t[-6, -5, -4, 1, 2, 3]",
                                "ALTER TABLE t COMMENT 'long enough to compress'");
                assertThat(group.body().spilled()).isTrue();
                assertThat(scratch).isEmptyDirectory();
                ByteBuffer body = rows(group).body();
                assertThat(body.remaining()).isEqualTo(7 + value.limit());
                assertThat(body.slice(7, value.limit()).mismatch(value)).isEqualTo(-1);
            }
        }
    }

    @EachKind
    void theOffsetReachesTheEndAcrossFilesAndChangesOfChecksum(ServerKind kind) throws Exception {
        try (var tail = new BinlogTail(kind, scratch, TABLE, "INSERT t VALUES (1)")) {
            Binlog log = tail.open();
            assertThat(log.next()).isEqualTo(new Entry.Rotated());
            assertThat(tail.drain(log)).isEmpty();
            assertThat(log.offset()).isEqualTo(Offset.end(tail.session));
            try {
                tail.run("SET GLOBAL binlog_checksum = NONE", "INSERT t VALUES (2)");
                assertThat(describe(tail.log("INSERT t VALUES (3)"))).containsExactly("INSERT t[3]");
            } finally {
                tail.run("SET GLOBAL binlog_checksum = CRC32");
            }
            assertThat(describe(tail.drain(log))).containsExactly("INSERT t[2]", "INSERT t[3]");

            tail.run("FLUSH BINARY LOGS");
            long file = log.offset().file();
            await().pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(1))
                    .until(() -> log.next() instanceof Entry.Rotated);
            assertThat(log.offset().file()).isEqualTo(file + 1);
            assertThat(tail.drain(log)).isEmpty();
        }
    }

    @EachKind
    void aReaderResumesInEachStreamAndFindsCommitTimes(ServerKind kind) throws Exception {
        boolean mySql = kind == ServerKind.MYSQL;
        try (var tail = new BinlogTail(kind, scratch, TABLE)) {
            boolean tags = mySql && !tail.root.value("SELECT VERSION()").startsWith("8.0");
            String origin = UUID.randomUUID() + (tags ? ":blue" : "");
            IntFunction<String> other =
                    number -> mySql ? "SET gtid_next = '" + origin + ":" + number + "'" : "SET gtid_domain_id = 7";
            String own = mySql ? "SET gtid_next = AUTOMATIC" : "SET gtid_domain_id = 0";
            GtidPosition start = tail.position();
            List<Group> groups = tail.log(
                    "INSERT t VALUES (1)",
                    mySql ? "SET original_commit_timestamp = 1700000000000000" : "SET timestamp = 1700000000",
                    other.apply(1),
                    "INSERT t VALUES (2)",
                    own,
                    "SET timestamp = DEFAULT",
                    "INSERT t VALUES (3)",
                    other.apply(2),
                    "INSERT t VALUES (4)",
                    own);
            Group second = groups.get(1);
            assertThat(second.committedMicros()).isEqualTo(1_700_000_000_000_000L);

            Binlog log = tail.open(tail.login(), start.with(second.gtid()), BinlogTail.ALL);
            assertThat(describe(tail.drain(log))).containsExactly("INSERT t[1]", "INSERT t[3]", "INSERT t[4]");
            GtidPosition before = start;
            for (Group group : groups) {
                assertThat(Binlog.commitTime(tail.login(), before, group.gtid()))
                        .hasValue(group.committedMicros());
                before = before.with(group.gtid());
            }

            Gtid stranger = Gtid.parse(mySql ? origin + ":9" : "7-99-1");
            assertThat(Binlog.commitTime(tail.login(), start, stranger)).hasValue(-1);
            assertThat(GtidPosition.lackedBy(tail.session, before)).isEmpty();
            assertThat(GtidPosition.lackedBy(tail.session, before.with(stranger)))
                    .endsWith(stranger.toString());
            if (mySql) {
                assertThat(describe(tail.log(other.apply(3), "BEGIN", "COMMIT", own)))
                        .containsExactly("");
            } else {
                assertThatThrownBy(() -> tail.drain(tail.open(tail.login(), start.with(stranger), BinlogTail.ALL)))
                        .isInstanceOf(Stop.class)
                        .hasMessageContaining("7-99-1");
            }
        }
    }

    @Test
    void aMariaDbReplicaGivesTheSameTimesAsItsSource() throws Exception {
        ReplicatedPair pair = ReplicatedPair.fresh(ServerKind.MARIADB);
        try (var source = new BinlogTail(pair.master(), scratch, "CREATE TABLE m (id INT) ENGINE = MyISAM")) {
            GtidPosition start = source.position();
            List<Group> groups = source.log(
                    "SET timestamp = 1001",
                    TABLE,
                    "BEGIN",
                    "INSERT t VALUES (1)",
                    "SET timestamp = 1002",
                    "INSERT t VALUES (2)",
                    "SET timestamp = 1003",
                    "SAVEPOINT a",
                    "INSERT m VALUES (7)",
                    "SET timestamp = 1004",
                    "INSERT t VALUES (3)",
                    "SET timestamp = 1005",
                    "ROLLBACK TO a",
                    "SET timestamp = 1006",
                    "COMMIT",
                    "XA START 'a'",
                    "INSERT t VALUES (4)",
                    "SET timestamp = 1007",
                    "XA END 'a'",
                    "XA PREPARE 'a'",
                    "SET timestamp = 1008",
                    "XA COMMIT 'a'");
            pair.awaitReplica();

            for (Database server : List.of(pair.master(), pair.replica())) {
                ServiceLogin login =
                        BinlogTail.service(server.root(), server.root().port());
                List<Long> seconds = new ArrayList<>();
                GtidPosition before = start;
                for (Group group : groups) {
                    assertThat(Binlog.commitTime(login, before, group.gtid())).hasValue(group.committedMicros());
                    seconds.add(TimeUnit.MICROSECONDS.toSeconds(group.committedMicros()));
                    before = before.with(group.gtid());
                }
                assertThat(seconds).containsExactly(1001L, 1003L, 1002L, 1006L, 1008L);
            }
        }
    }

    private static void compress(BinlogTail tail, boolean on) throws SQLException {
        tail.run(
                tail.database.kind() == ServerKind.MYSQL
                        ? "SET binlog_transaction_compression = " + on
                        : "SET GLOBAL log_bin_compress = " + on + ", GLOBAL log_bin_compress_min_len = "
                                + (on ? "10" : "DEFAULT"));
    }

    private static Rows rows(Group group) {
        return (Rows) group.body().events().iterator().next();
    }
}
