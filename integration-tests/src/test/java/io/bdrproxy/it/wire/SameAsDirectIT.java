package io.bdrproxy.it.wire;

import static io.bdrproxy.it.wire.WireClient.DEPRECATE_EOF;
import static io.bdrproxy.it.wire.WireClient.FULL;
import static io.bdrproxy.it.wire.WireClient.MARIADB_EXTENSIONS;
import static io.bdrproxy.it.wire.WireClient.MULTI_STATEMENTS;
import static io.bdrproxy.it.wire.WireClient.OPTIONAL_METADATA;
import static io.bdrproxy.it.wire.WireClient.QUERY_ATTRIBUTES;
import static io.bdrproxy.it.wire.WireClient.SESSION_TRACK;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Proxy;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Each script runs direct and through the proxy, and must bring the same bytes. Each step is followed by a statement on
 * the careful path, which would hang or fail if the proxy had lost its place in the replies.
 */
class SameAsDirectIT {
    private static final long MODERN = MULTI_STATEMENTS
            | DEPRECATE_EOF
            | SESSION_TRACK
            | QUERY_ATTRIBUTES
            | OPTIONAL_METADATA
            | MARIADB_EXTENSIONS;
    private static final long[] FLAGS = {
        0, MULTI_STATEMENTS | OPTIONAL_METADATA | QUERY_ATTRIBUTES, DEPRECATE_EOF, MODERN
    };
    private static final String CAREFUL = "DROP TEMPORARY TABLE IF EXISTS none_such";

    private interface Script {
        void play(Recorder session) throws IOException;
    }

    private record Recorder(WireClient client, List<String> transcript) {
        void step(byte[]... commands) throws IOException {
            byte[][] all = Arrays.copyOf(commands, commands.length + 1);
            all[commands.length] = client.query(CAREFUL);
            client.exchange(all).forEach(this::note);
        }

        void note(Packet packet) {
            // MariaDB's progress reports depend on timing, and its errors name the connection.
            if (packet.code() != 0xFFFF) {
                transcript.add(packet.isError() ? packet.sequence() + ":error " + packet.code() : packet.toString());
            }
        }

        void queries(String... statements) throws IOException {
            transcript.add(statements[0].substring(0, Math.min(80, statements[0].length())));
            step(Arrays.stream(statements).map(client::query).toArray(byte[][]::new));
        }
    }

    private static void compare(ServerKind kind, long[] flags, Script script, String... setup) throws Exception {
        Proxy proxy = Proxy.shared(kind);
        proxy.root().execute("ADMIN SET BDR ROLE PRIMARY");
        Login direct = proxy.database().newSchema();
        direct.execute(setup);
        for (long wanted : flags) {
            List<String> expected = play(direct, wanted, script);
            assertThat(play(direct.through(proxy), wanted, script))
                    .as("with the flags %x", wanted)
                    .containsExactlyElementsOf(expected);
        }
    }

    private static List<String> play(Login login, long flags, Script script) throws IOException {
        try (WireClient client = WireClient.open(login, flags)) {
            var recorder = new Recorder(client, new ArrayList<>());
            script.play(recorder);
            return recorder.transcript();
        }
    }

    @EachKind
    void textQueriesUnderEveryFormat(ServerKind kind) throws Exception {
        compare(
                kind,
                FLAGS,
                session -> {
                    session.queries("SELECT * FROM t", "SELECT * FROM t WHERE 0", "SELECT nothing", "", "/* only */");
                    session.queries("SELECT '', NULL UNION SELECT NULL, ''", "SELECT (SELECT id FROM t) FROM t");
                    session.queries("BEGIN", "INSERT INTO t VALUES (9, 'x')", "SELECT ROW_COUNT()", "ROLLBACK");
                    session.queries("SET autocommit = 0", "SET NAMES latin1", "SELECT 'é'", "SET autocommit = 1");
                    session.queries("SELECT 1; SELECT 2; DO 3", "SELECT 1; SELECT nothing; SELECT 3", "SELECT 1;; ");
                    session.queries("CALL several()", "CALL fails()", "SELECT 1/0", "SHOW WARNINGS");
                    session.step(
                            new byte[] {0x0E},
                            new Bytes().number(4, 1).terminated("t").toArray());
                    session.step(new byte[] {0x55}, new byte[] {0x1B, 9, 0}, new byte[] {0x1F});
                    session.queries("SET resultset_metadata = NONE", "SELECT * FROM t");
                },
                "CREATE TABLE t (id INT PRIMARY KEY, v TEXT)",
                "INSERT INTO t VALUES (1, 'one'), (2, NULL), (3, '')",
                "CREATE PROCEDURE several() BEGIN SELECT 1; SELECT * FROM t; END",
                "CREATE PROCEDURE fails() BEGIN SELECT 1; SIGNAL SQLSTATE '45000'; END");
    }

    @EachKind
    void textThatOnlyLooksLikeDdlRunsAsWritten(ServerKind kind) throws Exception {
        compare(
                kind,
                new long[] {MULTI_STATEMENTS, MODERN},
                session -> {
                    session.queries(
                            "BEGIN", "INSERT INTO t VALUES ('a; drop table t'), ('\\'; call é')", "SELECT ROW_COUNT()");
                    session.queries("SELECT * FROM t", "SELECT 1; SELECT 2", "ROLLBACK");
                    session.queries("SELECT CAST('x; alter' AS SIGNED)", "SHOW WARNINGS");
                    session.queries("SELECT 1 /* ; DROP TABLE t */", "SELECT 1 AS `; create`", "SELECT 1 # ; drop");
                    session.step(new byte[] {0x1B, 1, 0}, session.client().query("SELECT 1; SELECT 2"));
                    session.queries("SELECT '; drop'", "SELECT 1; DROP TABLE t");
                    session.step(new byte[] {0x1B, 0, 0}, session.client().query("SELECT 1; SELECT 2"));
                    session.queries("SELECT '; drop'");
                    session.step(new byte[] {0x1F}, session.client().query("SELECT 1; SELECT 2"));
                },
                "CREATE TABLE t (v TEXT)");
    }

    @EachKind
    void aStatementSeesWhatTheOneBeforeItLeft(ServerKind kind) throws Exception {
        compare(
                kind,
                new long[] {0, MODERN},
                session -> {
                    WireClient client = session.client();
                    String echo = "CALL echo(CONCAT(ROW_COUNT(), ' ', @@warning_count))";
                    session.queries("BEGIN", "DELETE FROM t WHERE a < 4", echo, "ROLLBACK", "DO 1/0", echo);
                    String use = "USE " + client.value("SELECT DATABASE()");
                    session.queries(use, echo, "BEGIN", "DELETE FROM t", echo, "ROLLBACK");
                    int call = client.prepare("CALL echo(ROW_COUNT())");
                    session.step(client.query("BEGIN"), client.query("DELETE FROM t"), client.execution(call));
                    session.queries("ROLLBACK", "SET @found = 'SELECT FOUND_ROWS()'");
                    for (int rows : new int[] {0, 1, 3, 10, 123}) {
                        String count = "SELECT SQL_CALC_FOUND_ROWS a FROM t WHERE a <= " + rows + " ORDER BY a LIMIT 1";
                        session.queries(count, "CALL echo(FOUND_ROWS())");
                        session.queries(count, "PREPARE s FROM 'SELECT FOUND_ROWS()'", "EXECUTE s");
                        session.queries(count, "PREPARE s FROM @found", "EXECUTE s");
                        session.queries(count, use, "SELECT FOUND_ROWS()");
                        session.queries(
                                "CREATE TEMPORARY TABLE w (a INT)", count, "DROP TABLE w", "SELECT FOUND_ROWS()");
                    }
                },
                "CREATE TABLE t (a INT)",
                "INSERT INTO t WITH RECURSIVE n AS (SELECT 1 i UNION SELECT i + 1 FROM n WHERE i < 123) SELECT i FROM n",
                "CREATE PROCEDURE echo(v TEXT) SELECT v");
    }

    @EachKind
    void aSplitPacketAnswersAsOne(ServerKind kind) throws Exception {
        compare(
                kind,
                new long[] {MULTI_STATEMENTS, MODERN},
                session -> {
                    session.queries("SELECT 1; CREATE TEMPORARY TABLE w (a INT); INSERT INTO w VALUES (1), (2);"
                            + " SELECT ROW_COUNT(); CALL several(); DROP TABLE w; SELECT 'end';\n");
                    session.queries("DO 1; CREATE TEMPORARY TABLE w (a NONSENSE); SELECT 'not reached'");
                    session.queries("DO 1; CREATE VIEW v AS SELECT 1; DROP VIEW v; -- a last comment");
                    session.queries("CREATE PROCEDURE p() BEGIN SELECT 1; IF 1 THEN SELECT ';'; END IF; END;"
                            + " CALL p(); DROP PROCEDURE p");
                    session.queries("CREATE TABLE IF NOT EXISTS t (a INT)", "SHOW WARNINGS");
                },
                "CREATE TABLE t (a INT)",
                "CREATE PROCEDURE several() BEGIN SELECT 1; SELECT 2; END");
    }

    @EachKind
    void preparedCallsCursorsAndLongData(ServerKind kind) throws Exception {
        compare(
                kind,
                FLAGS,
                session -> {
                    WireClient client = session.client();
                    byte[] seven = "7".getBytes(UTF_8);
                    session.step(client.execution(client.prepare("CALL twice(?, ?)"), false, true, seven, seven));
                    session.step(client.execution(client.prepare("CALL fails()")));
                    session.step(client.execution(client.prepare("CALL with_cursor()")));
                    int select = client.prepare("SELECT id FROM t WHERE id <= ? ORDER BY id");
                    byte[] fetch = new Bytes()
                            .number(0x1C, 1)
                            .number(select, 4)
                            .number(10, 4)
                            .toArray();
                    for (String rows : List.of("0", "10", "25")) {
                        session.step(client.execution(select, true, true, rows.getBytes(UTF_8)));
                        session.step(fetch);
                        session.step(fetch, fetch, fetch);
                    }
                    int echo = client.prepare("SELECT CONCAT(?)");
                    byte[] piece = new Bytes()
                            .number(0x18, 1)
                            .number(echo, 4)
                            .zeros(2)
                            .text("\3DROP TABLE t")
                            .toArray();
                    byte[] execution = client.execution(echo, false, true, new byte[0]);
                    session.step(piece, piece, Arrays.copyOf(execution, execution.length - 1));
                    session.step(new Bytes().number(0x19, 1).number(echo, 4).toArray(), execution);
                },
                "CREATE TABLE t (id INT PRIMARY KEY)",
                "INSERT INTO t WITH RECURSIVE n AS (SELECT 1 i UNION SELECT i + 1 FROM n WHERE i < 25) SELECT i FROM n",
                "CREATE PROCEDURE twice(a INT, OUT b INT) BEGIN SELECT a; SELECT a + 1; SET b = 2 * a; END",
                "CREATE PROCEDURE fails() BEGIN SELECT 1; SIGNAL SQLSTATE '45000'; END",
                "CREATE PROCEDURE with_cursor() BEGIN DECLARE c CURSOR FOR SELECT id FROM t; OPEN c; SELECT 1; END");
    }

    @EachKind
    void queryAttributesReachTheServer(ServerKind kind) throws Exception {
        compare(kind, new long[] {MODERN}, session -> {
            session.step(withAttributes(session.client(), "SELECT 1"));
            session.step(withAttributes(session.client(), "DO 1; " + CAREFUL + "; SELECT 2"));
        });
    }

    /** A string that looks like harmless SQL, a NULL, a LONGLONG and a DATE. */
    static byte[] withAttributes(WireClient client, String sql) {
        if (!client.has(QUERY_ATTRIBUTES)) {
            return client.query(sql);
        }
        Bytes payload = new Bytes()
                .number(3, 1)
                .number(4, 1)
                .number(1, 1)
                .number(0b10, 1)
                .number(1, 1);
        for (int type : new int[] {0xFE, 0x06, 0x08, 0x0A}) {
            payload.number(type, 2).value(("name" + type).getBytes(UTF_8));
        }
        return payload.value("SELECT 1 -- ".getBytes(UTF_8))
                .number(7, 8)
                .value(new byte[] {(byte) 0xE8, 7, 1, 2})
                .text(sql)
                .toArray();
    }

    @EachKind
    void payloadsAroundEachFrameBoundary(ServerKind kind) throws Exception {
        int[] sizes = {8 << 20, FULL - 1, FULL, 2 * FULL};
        compare(kind, new long[] {0, MODERN}, session -> {
            WireClient client = session.client();
            int checksum = client.prepare("SELECT CRC32(?)");
            for (int size : sizes) {
                int filling = size - client.query("SELECT CRC32('')").length;
                session.step(client.query("SELECT CRC32('" + "q".repeat(filling) + "')"));
                int parameter = size - client.execution(checksum, false, true, new byte[300]).length + 300;
                session.step(client.execution(
                        checksum, false, true, "p".repeat(parameter).getBytes(UTF_8)));
                // Every frame of the row starts with the byte that otherwise marks the end of a result.
                session.queries("SELECT REPEAT(0xFE, " + (size - (size > FULL ? 9 : 4)) + ") AS r");
            }
            session.step(client.query("SELECT CRC32('" + "q".repeat(FULL - 18) + "; drop table t; call p()') AS c"));
        });
    }

    @EachKind
    void localFilesArriveWhateverTheyLookLike(ServerKind kind) throws Exception {
        String load = "LOAD DATA LOCAL INFILE 'f' INTO TABLE t";
        byte[] chunk = ("\3DROP TABLE t; " + "x".repeat(1008) + "\n").repeat(64).getBytes(UTF_8);
        compare(
                kind,
                new long[] {MODERN},
                session -> {
                    for (String sql : List.of(load, CAREFUL + "; " + load + "; SELECT 1")) {
                        // The larger file takes more than 256 packets, so their numbers wrap to a command's.
                        for (int chunks : new int[] {0, 320}) {
                            session.queries("BEGIN");
                            upload(session, sql, chunk, chunks);
                            session.queries("SELECT COUNT(*), SUM(CRC32(v)) FROM t", "ROLLBACK");
                        }
                    }
                },
                "CREATE TABLE t (v TEXT)");
    }

    private static void upload(Recorder session, String sql, byte[] chunk, int chunks) throws IOException {
        WireClient client = session.client();
        client.command(client.query(sql));
        for (Packet packet = client.read(); packet.marker() != 0xFB; packet = client.read()) {
            assertThat(packet.error()).isEmpty();
        }
        for (int i = 0; i < chunks; i++) {
            client.send(chunk);
        }
        client.send(new byte[0]);
        client.exchange().stream()
                .filter(packet -> packet.code() != 0xFFFF)
                .forEach(packet -> session.transcript().add(packet.toString().replaceFirst("^\\d+:", "")));
    }

    @EachKind
    void aThousandPipelinedCommandsKeepTheirOrder(ServerKind kind) throws Exception {
        compare(kind, new long[] {MODERN}, session -> {
            String[] statements = new String[1000];
            Arrays.setAll(
                    statements,
                    i -> i % 10 == 0 ? "PREPARE s FROM 'SELECT " + i + "'" : i % 10 == 1 ? "EXECUTE s" : "SELECT " + i);
            session.queries(statements);
        });
    }
}
