package io.bdrproxy.it.links;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assumptions.assumeThat;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.admin.check.Check;
import io.bdrproxy.admin.config.Settings;
import io.bdrproxy.admin.config.SettingsException;
import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.admin.sandbox.ServerOptions;
import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.cluster.link.LinkTables;
import io.bdrproxy.cluster.server.Server;
import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.service.BackendSettings;
import io.bdrproxy.cluster.service.Password;
import io.bdrproxy.cluster.service.ServiceLogin;
import io.bdrproxy.it.harness.Costly;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.NativeChannel;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.ProxyConfiguration;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.it.harness.Thorough;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.TableFilter;
import io.bdrproxy.replicator.binlog.Binlog;
import io.bdrproxy.replicator.preflight.Caveats;
import io.bdrproxy.replicator.preflight.End;
import io.bdrproxy.replicator.preflight.Finding;
import io.bdrproxy.replicator.preflight.Preflight;
import io.bdrproxy.replicator.preflight.Retention;
import io.bdrproxy.replicator.table.Table;
import io.bdrproxy.replicator.table.Tables;
import io.bdrproxy.replicator.value.Row;
import io.bdrproxy.replicator.write.Pipe;
import io.bdrproxy.replicator.write.RowWriter;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code check} and a starting link say about two servers. Every fix that they print is run. */
class PreflightIT {
    private static final String PASSWORD = ProxyConfiguration.SERVICE_PASSWORD;
    private static final TableFilter SHOP = TableFilter.only(List.of("my_shop"));

    @TempDir
    private Path directory;

    /** A line of the report, with its SQL. */
    private record Line(String text, List<String> sql) {}

    private Database east;
    private Database west;

    /** One story, since two new servers are dear. */
    @Costly(ServerKind.MYSQL)
    @EachKind
    void whatItPrintsTakesTwoNewServersToATwoWayLink(ServerKind kind) throws Exception {
        ServerOptions wrong = ServerOptions.DEFAULT.with(
                "--binlog-format=MIXED",
                "--binlog-row-image=MINIMAL",
                "--binlog-row-metadata=MINIMAL",
                "--binlog-expire-logs-seconds=3600");
        if (kind == ServerKind.MYSQL) {
            wrong = wrong.with(
                    "--gtid-mode=OFF", "--enforce-gtid-consistency=OFF", "--binlog-row-value-options=PARTIAL_JSON");
        }
        try (Database target = Database.start(kind, wrong);
                Database source = Database.start(kind, wrong.with("--binlog-ignore-db=scratch"))) {
            east = target;
            west = source;
            mendsLoginsGrantsAndBinlogs();
            reportsCollidingIdsByWhetherALinkGoesBack();
            mendsTheNotes();
            comparesEmptySites();
            readsTheRetention();
            refusesNativeChannels();
            namesAWrongSource();
        }
    }

    private void mendsLoginsGrantsAndBinlogs() throws Exception {
        mend(lines("problem"), "Access denied");
        List<Line> problems = lines("problem");
        assertThat(problems.toString()).doesNotContain(PASSWORD);
        mend(
                problems,
                "binlog_format is MIXED at this site",
                "binlog_row_image is MINIMAL at this site",
                "set the parameter binlog_row_metadata to FULL",
                "lacks grants that a link needs at this site",
                "link from west: cannot use");
        mend(lines("problem"), "binlog_format is MIXED at the source", "binlog_row_metadata is MINIMAL at the source");
        assertThat(lines("problem"))
                .as("with no right that a managed service withholds")
                .isEmpty();
        assertThat(lines("ok").toString()).contains("suit a one-way link");
        for (Database each : List.of(east, west)) {
            assertThat(each.root().rows("SELECT @@binlog_format, @@binlog_row_image, @@binlog_row_metadata"))
                    .containsExactly(List.of("ROW", "FULL", "FULL"));
            if (each.kind() == ServerKind.MYSQL) {
                assertThat(each.root().rows("SELECT @@gtid_mode, @@binlog_row_value_options"))
                        .containsExactly(List.of("ON", ""));
            }
        }
        try (Connection source = service(west)) {
            assertThat(Preflight.source(new Server(source), TableFilter.ALL, false))
                    .singleElement()
                    .asString()
                    .contains("binlog_ignore_db at the source hides scratch");
        }
    }

    private void reportsCollidingIdsByWhetherALinkGoesBack() throws Exception {
        assertThat(lines("note").toString()).contains("if there is to be a link back", "same AUTO_INCREMENT id");
        try (Connection source = west.root().connect()) {
            Queries.execute(source, "CREATE DATABASE _bdr");
            LinkTables.register(source, "west", "east");
            LinkTables.register(source, "west", "north");
            Queries.execute(source, "UPDATE _bdr.link SET removed = TRUE");
            assertThat(lines("").toString()).doesNotContain("AUTO_INCREMENT");
            Queries.execute(source, "UPDATE _bdr.link SET removed = FALSE");
        }
        mend(lines("problem"), "east 1, north 2, west 3");
        assertThat(lines("ok").toString()).contains("suit a two-way link");
        List<List<String>> ids = new ArrayList<>();
        for (Database each : List.of(east, west)) {
            each.root()
                    .execute(
                            "CREATE DATABASE my_shop CHARACTER SET utf8mb4 COLLATE utf8mb4_bin",
                            "CREATE TABLE my_shop.t (id INT AUTO_INCREMENT PRIMARY KEY, note VARCHAR(9) DEFAULT 'a')",
                            "INSERT INTO my_shop.t () VALUES (), (), ()");
            ids.addAll(each.root().rows("SELECT id FROM my_shop.t"));
        }
        assertThat(ids).hasSize(6).doesNotHaveDuplicates();
    }

    private void mendsTheNotes() throws Exception {
        west.root().execute("CREATE TABLE my_shop.hibernate_sequence (next_val BIGINT)");
        east.root()
                .execute(
                        "CREATE TABLE my_shop.legacy (id INT PRIMARY KEY) ENGINE=MyISAM",
                        "CREATE TRIGGER my_shop.tidy BEFORE INSERT ON my_shop.t FOR EACH ROW SET NEW.note = TRIM(NEW.note)");
        List<String> features = List.of(
                "CREATE DEFINER = elsewhere@'%' PROCEDURE my_shop.p() DO 1",
                "CREATE DEFINER = root@'%' PROCEDURE my_shop.roots() DO 1",
                "CREATE FUNCTION my_shop.f() RETURNS INT DETERMINISTIC RETURN 1",
                "CREATE VIEW my_shop.v AS SELECT my_shop.g() AS one");
        east.root().execute("CREATE FUNCTION my_shop.g() RETURNS INT DETERMINISTIC RETURN 1");
        try (Connection target = service(east)) {
            features.forEach(
                    feature -> assertThat(Queries.failure(target, feature).getErrorCode())
                            .as(feature)
                            .isIn(1227, 1370, 1419));
        }
        assertThatThrownBy(this::applyWithoutFiringTheTrigger).isInstanceOf(Stop.class);
        assertThat(lines("problem")).isEmpty();
        mend(
                lines("note"),
                "another DEFINER",
                "CREATE FUNCTION",
                "stored functions",
                "may not see all triggers and views at the source",
                "may not see all triggers and views at this site",
                "sync_binlog is 0 at the source",
                "keeps its binlog for 60 minutes",
                "my_shop.hibernate_sequence",
                "my_shop.legacy uses the engine MyISAM",
                "may not use BINLOG, so a link would stop at my_shop.t ");
        try (Connection target = service(east)) {
            Queries.execute(target, features.toArray(String[]::new));
        }
        assertThat(lines("note").toString()).doesNotContain("triggers and views");
        if (east.kind() == ServerKind.MARIADB) {
            mend(lines("note"), "binlog_annotate_row_events");
        }
        applyWithoutFiringTheTrigger();
        west.root().execute("DROP TABLE my_shop.hibernate_sequence");
        assertThat(lines("note")).isEmpty();
        east.root().execute("DROP TABLE my_shop.legacy", "DROP VIEW my_shop.v");
    }

    private void applyWithoutFiringTheTrigger() throws SQLException, Stop {
        String user = ProxyConfiguration.SERVICE_USER;
        try (var pipe = new Pipe(login(east, east.root().as(user, PASSWORD)).getConnection())) {
            var writer = new RowWriter(pipe, user);
            Table table =
                    new Tables(pipe, user).find(new ObjectName("my_shop", "t")).orElseThrow();
            writer.insert(table, List.of(new Row(new byte[][] {"99".getBytes(UTF_8), " x".getBytes(UTF_8)})));
            pipe.flush();
            assertThat(Queries.value(pipe.connection(), "SELECT note FROM my_shop.t WHERE id = 99"))
                    .isEqualTo(" x");
        }
    }

    private void comparesEmptySites() throws SQLException {
        try (Connection target = service(east);
                Connection source = service(west)) {
            assertThat(Preflight.whyNotEmpty(target, source, SHOP)).contains("my_shop.t holds rows at the source");
            west.root().execute("DELETE FROM my_shop.t");
            assertThat(Preflight.whyNotEmpty(target, source, SHOP)).contains("my_shop.t holds rows at this site");
            east.root().execute("DELETE FROM my_shop.t");
            assertThat(Preflight.whyNotEmpty(target, source, SHOP))
                    .as("though their counters differ")
                    .isEmpty();
            for (String change : List.of(
                    "CREATE TABLE u (id INT, KEY (id))",
                    "ALTER TABLE u ADD c CHAR(3)",
                    "ALTER TABLE u MODIFY c CHAR(3) CHARACTER SET latin1",
                    "ALTER TABLE u ALTER c SET DEFAULT ''",
                    "ALTER TABLE u ADD UNIQUE (c)",
                    "ALTER TABLE u ADD FOREIGN KEY (id) REFERENCES t (id)")) {
                west.root().in("my_shop").execute(change);
                assertThat(Preflight.whyNotEmpty(target, source, SHOP))
                        .as(change)
                        .get()
                        .asString()
                        .contains("my_shop.u", "only");
                assertThat(Preflight.whyNotEmpty(source, target, SHOP))
                        .as(change)
                        .isPresent();
                assertThat(Preflight.whyNotEmpty(target, source, TableFilter.of(List.of(), List.of("my_shop.u"))))
                        .isEmpty();
                east.root().in("my_shop").execute(change);
                assertThat(Preflight.whyNotEmpty(target, source, SHOP))
                        .as(change)
                        .isEmpty();
            }
        }
    }

    private void readsTheRetention() throws SQLException {
        try (Connection source = service(west)) {
            assertThat(Retention.period(source)).contains(Duration.ofDays(7));
            west.root().execute("SET GLOBAL binlog_expire_logs_seconds = 0");
            assertThat(Retention.period(source)).isEmpty();
            west.root()
                    .execute(
                            "CREATE TABLE mysql.rds_configuration (name VARCHAR(100), value VARCHAR(100))",
                            "INSERT INTO mysql.rds_configuration VALUES ('binlog retention hours', NULL)");
            assertThat(Retention.period(source)).contains(Duration.ZERO);
            west.root().execute("UPDATE mysql.rds_configuration SET value = '72'");
            assertThat(Retention.period(source)).contains(Duration.ofDays(3));
        }
    }

    private void refusesNativeChannels() throws Exception {
        if (east.server().pid().isEmpty()) {
            Needs.missing("Install " + east.kind() + ": servers in containers cannot replicate over loopback.");
        }
        try (Connection target = service(east);
                Connection source = service(west)) {
            assertThat(Preflight.holdsWritesOf(target, source)).isFalse();
            follow(east, west, 1);
            assertThat(Preflight.holdsWritesOf(target, source)).isTrue();
            assertThat(Preflight.holdsWritesOf(source, target)).isFalse();
            if (east.kind() == ServerKind.MARIADB) {
                mend(channelProblems(target, source), "may not see whether it reads from west");
            }
            try (Connection again = service(east)) {
                mend(channelProblems(again, source), "channel 'old' at east is running and reads from west");
                assertThat(channelProblems(again, source)).isEmpty();
            }

            follow(west, east, 2);
            assertThat(channelProblems(target, source))
                    .singleElement()
                    .asString()
                    .contains("at west is running and reads from east");
            try (Connection root = west.root().connect()) {
                west.server()
                        .execute(channelProblems(target, root).getFirst().sql().toArray(String[]::new));
            }
            assertThat(channelProblems(target, source)).isEmpty();
        }
    }

    private static List<Line> channelProblems(Connection target, Connection source) throws SQLException {
        return Preflight.pair(
                        new End("east", new Server(target)), new End("west", new Server(source)), true, Set.of(), 3)
                .stream()
                .map(finding -> new Line(finding.problem(), finding.fix()))
                .toList();
    }

    private static void follow(Database replica, Database source, int id) throws SQLException {
        NativeChannel.start(replica, source, "old");
        source.root().execute("INSERT INTO my_shop.t (id) VALUES (" + id + ")");
        await().until(() ->
                !replica.root().rows("SELECT 1 FROM my_shop.t WHERE id = " + id).isEmpty());
    }

    private void namesAWrongSource() throws Exception {
        west.root().execute("CREATE TABLE _bdr.site (name VARCHAR(64))", "INSERT INTO _bdr.site VALUES ('north')");
        assertThat(lines("problem", "replica"))
                .satisfiesExactly(
                        line -> assertThat(line.text()).contains("read_from is replica, and this server takes writes"),
                        line -> assertThat(line.text()).contains("holds only the rows of north"));
        try (Connection target = service(east)) {
            Finding twin = Preflight.pair(
                            new End("east", new Server(target)),
                            new End("west", new Server(target)),
                            false,
                            Set.of(),
                            2)
                    .getFirst();
            assertThat(twin.toString()).contains("their GTIDs cannot be told apart");
            if (east.kind() == ServerKind.MARIADB) {
                east.server().execute("SET GLOBAL server_id = " + west.root().value("SELECT @@server_id"));
                try (Connection source = service(west)) {
                    mend(channelProblems(target, source), "the same server_id");
                    assertThat(channelProblems(target, source)).isEmpty();
                }
            }
        }
    }

    @Test
    void namesWhatOnlyARestartMends() throws SQLException {
        ServerOptions options = ServerOptions.DEFAULT
                .withoutTls()
                .with(
                        "--binlog-do-db=shop",
                        "--binlog-ignore-db=_bdr",
                        "--log-slave-updates=OFF",
                        "--loose-secure-timestamp=YES",
                        "--loose-replica-preserve-commit-order=OFF",
                        "--loose-replica-parallel-workers=2",
                        "--lower-case-table-names=1");
        ServerKind kind = Needs.kinds().getLast();
        try (Database odd = Database.start(kind, options);
                Connection folding = odd.root().connect();
                Connection exact = Database.shared(kind).root().connect()) {
            assertThat(Preflight.source(new Server(folding), SHOP, false))
                    .satisfiesExactly(
                            finding ->
                                    assertThat(finding.problem()).contains("binlog_do_db at the source logs only shop"),
                            finding -> assertThat(finding.problem())
                                    .contains("binlog_ignore_db at the source hides _bdr"));
            assertThat(Caveats.source(new Server(folding), TableFilter.ALL).toString())
                    .containsPattern("log_\\w+_updates is off")
                    .contains("than its master");
            assertThat(Preflight.pair(
                            new End("east", new Server(exact)),
                            new End("west", new Server(folding)),
                            false,
                            Set.of(),
                            2))
                    .singleElement()
                    .asString()
                    .contains("lower_case_table_names");
            assertThat(Preflight.pair(
                            new End("west", new Server(folding)),
                            new End("east", new Server(exact)),
                            false,
                            Set.of(),
                            2))
                    .isEmpty();
        }
    }

    @Test
    @Thorough
    void namesAReplicaThatWouldLogSeveralDomainsOutOfOrder() throws SQLException {
        assumeThat(Needs.kinds()).contains(ServerKind.MARIADB);
        try (Database replica = Database.start(
                        ServerKind.MARIADB, ServerOptions.DEFAULT.withoutTls().with("--slave-parallel-threads=2"));
                Connection connection = replica.root().connect()) {
            Queries.execute(connection, "CREATE DATABASE one");
            assertThat(Caveats.source(new Server(connection), TableFilter.ALL).toString())
                    .doesNotContain("another order");
            Queries.execute(connection, "SET gtid_domain_id = 7", "CREATE DATABASE two");
            assertThat(Caveats.source(new Server(connection), TableFilter.ALL).toString())
                    .contains("several GTID domains", "slave_parallel_threads");
        }
    }

    @EachKind
    void thePrintedGrantsSufficeAndEachIsNeeded(ServerKind kind) throws SQLException, Stop {
        Database database = Database.shared(kind);
        String schema = database.newSchema().schema();
        TableFilter filter = TableFilter.only(List.of(schema));
        Login account = database.newUser();
        List<String> fix;
        try (Connection connection = account.connect()) {
            fix = Preflight.target(new Server(connection), filter).getFirst().fix();
        }
        database.server().execute(fix.toArray(String[]::new));
        work(database, account, schema);
        assertThat(fix).hasSize(2);
        for (String grant : fix) {
            String[] parts = grant.split("^GRANT | ON | TO ", -1);
            for (String privilege : parts[1].split(", ", -1)) {
                database.server().execute("REVOKE " + privilege + " ON " + parts[2] + " FROM " + parts[3]);
                assertThatThrownBy(() -> work(database, account, schema), "without %s", privilege)
                        .hasMessageFindingMatch("denied|REPLICATION SLAVE");
                try (Connection connection = account.connect()) {
                    List<String> again = Preflight.target(new Server(connection), filter)
                            .getFirst()
                            .fix();
                    assertThat(again).containsExactly("GRANT " + privilege + " ON " + parts[2] + " TO " + parts[3]);
                    database.server().execute(again.getFirst());
                }
            }
        }
    }

    /** All that a link does. */
    private void work(Database database, Login account, String schema) throws SQLException, Stop {
        database.server().execute("DROP DATABASE " + schema, "CREATE DATABASE " + schema);
        try (Connection connection = account.in(schema).connect()) {
            Queries.execute(
                    connection,
                    "SHOW BINARY LOGS",
                    "CREATE TABLE t (id INT PRIMARY KEY, parent INT, FOREIGN KEY (parent) REFERENCES t (id))",
                    "INSERT INTO t VALUES (1, NULL)",
                    "SELECT * FROM t FOR UPDATE",
                    "UPDATE t SET id = 2",
                    "DELETE FROM t",
                    "CREATE OR REPLACE VIEW v AS SELECT id FROM t",
                    "CREATE PROCEDURE p() DO 1",
                    "CREATE INDEX i ON t (id, parent)",
                    "ALTER TABLE t ADD c INT");
            database.root()
                    .in(schema)
                    .execute(
                            "CREATE DEFINER = other PROCEDURE q() DO 1",
                            "CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW DO 1");
            Queries.execute(connection, "DROP PROCEDURE q", "SHOW CREATE TRIGGER g");
            try (Binlog log = Binlog.open(
                    login(database, account), GtidPosition.logged(connection), directory, (first, table) -> false)) {
                log.next();
            }
        }
    }

    @EachKind
    void namesCounterTablesAndSequences(ServerKind kind) throws SQLException {
        Login root = Database.shared(kind).newSchema();
        root.execute(
                "CREATE TABLE hibernate_sequence (next_val BIGINT)",
                "CREATE TABLE id_gen (sequence_name VARCHAR(255) PRIMARY KEY, sequence_next_hi_value INT)",
                "CREATE TABLE SEQUENCE (SEQ_NAME VARCHAR(50), SEQ_COUNT DECIMAL(38))",
                "CREATE TABLE BATCH_JOB_SEQ (ID BIGINT, UNIQUE_KEY CHAR(1))",
                "CREATE TABLE left_out_seq (next_val BIGINT)",
                "CREATE TABLE ticket_seq (id BIGINT AUTO_INCREMENT PRIMARY KEY)",
                "CREATE TABLE pages (id INT, next_id INT, title TEXT, body TEXT)",
                "CREATE VIEW counted AS SELECT next_val FROM hibernate_sequence");
        List<String> expected = new ArrayList<>(List.of("hibernate_sequence", "id_gen", "SEQUENCE", "BATCH_JOB_SEQ"));
        if (kind == ServerKind.MARIADB) {
            root.execute("CREATE SEQUENCE numbers", "CREATE SEQUENCE stepped INCREMENT BY 0");
            expected.add("numbers");
        }
        try (Connection connection = root.connect()) {
            assertThat(Preflight.idTables(connection, TableFilter.of(List.of(root.schema()), List.of("*.left_*"))))
                    .containsExactlyInAnyOrderElementsOf(expected.stream()
                            .map(name -> root.schema() + "." + name)
                            .toList());
        }
    }

    static ServiceLogin login(Database database, Login account) {
        Address address = database.server().address();
        return new ServiceLogin(
                new BackendSettings(address, account.user(), Password.of(account.password()), null),
                address.literal().orElseThrow());
    }

    private static Connection service(Database database) throws SQLException {
        return database.root().as(ProxyConfiguration.SERVICE_USER, PASSWORD).connect();
    }

    /** Runs each line's SQL on the server that it names, once the lines are seen to say these things. */
    private void mend(List<Line> lines, String... expected) throws SQLException {
        assertThat(lines.toString()).contains(expected);
        for (Line line : lines) {
            boolean atWest =
                    line.text().contains("link from west") && !line.text().contains("This is for east");
            for (String sql : line.sql()) {
                (atWest ? west : east).server().execute(sql.replace("<password>", PASSWORD));
            }
        }
    }

    private List<Line> lines(String severity) throws SettingsException {
        return lines(severity, "any");
    }

    private List<Line> lines(String severity, String readFrom) throws SettingsException {
        Map<String, Object> link = Map.of(
                "site",
                "west",
                "address",
                west.server().address().toString(),
                "user",
                ProxyConfiguration.SERVICE_USER,
                "password",
                PASSWORD,
                "read_from",
                readFrom,
                "exclude",
                List.of("scratch"));
        var output = new StringWriter();
        Check.run(Settings.load(Proxy.on(east).set("links", List.of(link)).writeTo(directory), Map.of()))
                .print(new PrintWriter(output));
        List<Line> lines = new ArrayList<>();
        output.toString().lines().forEach(text -> {
            if (text.startsWith("    ")) {
                lines.getLast().sql().add(text.strip());
            } else {
                lines.add(new Line(text, new ArrayList<>()));
            }
        });
        return lines.stream().filter(line -> line.text().startsWith(severity)).toList();
    }
}
