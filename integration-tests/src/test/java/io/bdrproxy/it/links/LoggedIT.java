package io.bdrproxy.it.links;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.cluster.service.ServiceLogin;
import io.bdrproxy.it.ddl.Case;
import io.bdrproxy.it.ddl.Fixture;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.policy.lex.CharacterSet;
import io.bdrproxy.policy.lex.Dialect;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.TableFilter;
import io.bdrproxy.replicator.binlog.Binlog;
import io.bdrproxy.replicator.binlog.Body;
import io.bdrproxy.replicator.binlog.Event;
import io.bdrproxy.replicator.binlog.Group;
import io.bdrproxy.replicator.binlog.LoggedStatement;
import io.bdrproxy.replicator.binlog.Offset;
import io.bdrproxy.replicator.ddl.AddedColumns;
import io.bdrproxy.replicator.ddl.Logged;
import io.bdrproxy.replicator.ddl.Rejudge;
import io.bdrproxy.replicator.table.Column;
import io.bdrproxy.replicator.table.Table;
import io.bdrproxy.replicator.table.Tables;
import io.bdrproxy.replicator.value.Row;
import io.bdrproxy.replicator.write.Pipe;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;

/** Holds our reading of statements to what real servers log. */
class LoggedIT {
    private static final Pattern OUTSIDER = Pattern.compile("case_|_case|shop_|\\b(s2|pc)\\b");
    private static final Pattern HOLDS_OTHERS = Pattern.compile("SELECT 1; .*|PREPARE st .*|CALL .*");

    @TempDir
    private Path scratch;

    private final List<String> faults = new ArrayList<>();

    /** A session, and the statements that its server logs. */
    private final class Watch implements AutoCloseable {
        final Connection session;
        final ServiceLogin login;
        private final Connection watcher;
        private final Binlog log;

        Watch(Database database) throws SQLException, Stop {
            login = PreflightIT.login(database, database.root());
            session = database.root().connect();
            watcher = database.root().connect();
            log = Binlog.open(login, GtidPosition.logged(watcher), scratch, (first, table) -> false);
        }

        List<LoggedStatement> logging(String sql) throws SQLException, Stop {
            drain();
            Queries.execute(session, sql);
            return drain();
        }

        private List<LoggedStatement> drain() throws SQLException, Stop {
            List<LoggedStatement> statements = new ArrayList<>();
            for (Offset end = Offset.end(watcher); log.offset().compareTo(end) < 0; ) {
                if (log.next() instanceof Group group) {
                    try (Body body = group.body()) {
                        for (Event event : body.events()) {
                            if (event instanceof LoggedStatement statement) {
                                statements.add(statement);
                            }
                        }
                    }
                }
            }
            return statements;
        }

        Sql asSent(String sql) throws SQLException {
            var server = ServerVersion.parse(watcher.getMetaData().getDatabaseProductVersion());
            return Sql.of(sql, new Dialect.Fixed(server, "", CharacterSet.UTF8MB4));
        }

        @Override
        public void close() throws SQLException {
            log.close();
            watcher.close();
            session.close();
        }
    }

    @EachKind
    void theCorporaAreReadAlikeAsSentAndAsLogged(ServerKind kind) throws SQLException, Stop {
        Database database = Database.shared(kind);
        String series = database.root().value("SELECT @@version").startsWith("8.") ? "mysql84" : "mysql9";
        try (var watch = new Watch(database)) {
            int logged = run(watch, Fixture.shop(), Case.samples(kind))
                    + run(watch, Fixture.realWorld(), Case.realWorld(kind == ServerKind.MARIADB ? "mariadb" : series));
            assertThat(faults).isEmpty();
            assertThat(logged).isGreaterThan(300);
        }
    }

    private int run(Watch watch, Fixture fixture, List<Case> cases) throws SQLException, Stop {
        int logged = 0;
        Map<String, Case> seen = new HashMap<>();
        try {
            for (Case each : cases) {
                if (each.accepted() && !HOLDS_OTHERS.matcher(each.sql()).matches()) {
                    Fixture needed = withoutOutsiders(fixture.narrowedTo(each.sql()), each.sql());
                    needed.reset(watch.session);
                    Queries.execute(watch.session, needed.session().toArray(String[]::new));
                    for (LoggedStatement statement : watch.logging(each.sql())) {
                        compare(each, Logged.of(watch.asSent(each.sql()), fixture.schema()), statement, seen);
                        logged++;
                    }
                    Queries.execute(
                            watch.session,
                            "UNLOCK TABLES",
                            "COMMIT",
                            "DROP TEMPORARY TABLE IF EXISTS scratch, work, n");
                    each.cleanUp(watch.session);
                }
            }
        } finally {
            fixture.remove(watch.session);
        }
        return logged;
    }

    /** Few cases concern anything outside the schema, and it is slow to build. */
    private static Fixture withoutOutsiders(Fixture fixture, String sql) {
        return OUTSIDER.matcher(sql).find()
                ? fixture
                : new Fixture(
                        fixture.schema(),
                        fixture.build().stream()
                                .filter(step -> !OUTSIDER.matcher(step).find())
                                .toList(),
                        fixture.session());
    }

    /** @param seen the cases so far, by digest */
    private void compare(Case each, Logged sent, LoggedStatement statement, Map<String, Case> seen) {
        Logged logged = Logged.of(statement);
        boolean managed = each.label().endsWith("replicable");
        expect(logged.kind() == (managed ? Logged.Kind.DDL : Logged.Kind.PASSED), each, statement, logged.kind());
        if (managed) {
            expect(logged.subject().matches("[A-Z]+ \\S+(, \\S+)*"), each, statement, logged.subject());
            expect(
                    logged.subject().equals(sent.subject()) && logged.comesFrom(sent.subject()),
                    each,
                    statement,
                    logged.subject() + " and " + sent.subject());
            expect(logged.reach(TableFilter.ALL) == Logged.Reach.ALL, each, statement, logged.reach(TableFilter.ALL));
            expect(logged.reach(TableFilter.only(List.of("other"))) == Logged.Reach.NONE, each, statement, "carried");
            Case twin = seen.putIfAbsent(logged.digest(), each);
            expect(twin == null || twin.label().equals(each.label()), each, statement, "the digest of " + twin);
        }
    }

    private void expect(boolean met, Case each, LoggedStatement statement, Object found) {
        if (!met) {
            faults.add("%n%s, which is %s and was logged as %s, gave %s"
                    .formatted(each.sql(), each.label(), statement.sql().text(), found));
        }
    }

    /** In the second spelling, ~ stands for the schema, which is then not the default one. */
    private static final List<List<String>> SPELLINGS = List.of(
            List.of(
                    "CREATE TABLE t (id INT PRIMARY KEY, note VARCHAR(9) DEFAULT 'it''s')",
                    "/* v2 */ create  table ~.`t`(\n`id` int primary key, -- the key\n note varchar( 9 ) default \"it\\'s\");"),
            List.of("CREATE TABLE u LIKE t", "create table ~.u (like ~.`t`)"),
            List.of(
                    "ALTER TABLE u ADD FOREIGN KEY (id) REFERENCES t (id)",
                    "alter table ~ . u add foreign key(`id`) references ~.t(id)"),
            List.of("ALTER TABLE t ADD c INT", "ALTER TABLE ~.t /*!50000 ADD c */ int # why"),
            List.of("ALTER TABLE t ADD d INT", "ALTER TABLE ~.t ADD `d` INT"),
            List.of("CREATE INDEX i ON t (c)", "create index `i` on ~.t(c)"),
            List.of("CREATE UNIQUE INDEX j ON t (d)", "create unique index j on ~.t(d)"),
            List.of("DROP INDEX i ON t", "drop index `i` on ~.`t`"),
            List.of(
                    "CREATE VIEW v AS SELECT id FROM t",
                    "create definer = someone@localhost view ~.v as select `id` from ~.t"),
            List.of(
                    "ALTER VIEW v (a) AS SELECT c FROM t",
                    "alter algorithm=undefined sql security definer view ~.v(`a`) as select c from ~.t"),
            List.of("DROP VIEW v", "drop view if exists ~.`v`"),
            List.of(
                    "CREATE PROCEDURE p(a INT) BEGIN SELECT a; END",
                    "create definer=`someone`@`%` procedure ~.`p`( a int )\nbegin\n select a /* it */;\nend -- p"),
            List.of("DROP PROCEDURE p", "drop procedure ~.P"),
            List.of(
                    "CREATE FUNCTION f() RETURNS INT DETERMINISTIC RETURN 1",
                    "create function ~.f () returns int deterministic return 1"),
            List.of(
                    "CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW SET NEW.c = 1",
                    "create definer=someone@localhost trigger ~.g before insert on ~.t for each row set new.`c`=1"),
            List.of("DROP TRIGGER g", "drop trigger ~.g"),
            List.of("RENAME TABLE u TO w", "rename tables ~.u to ~.`w`"),
            List.of("TRUNCATE TABLE w", "truncate ~.w"),
            List.of("CREATE TABLE x AS SELECT id FROM t", "create table ~.x select id from ~.t"),
            List.of("DROP TABLE w, x", "drop table ~.x, ~.`w` restrict"),
            List.of("ALTER DATABASE CHARACTER SET latin1", "alter schema ~ character set latin1"),
            List.of("DROP DATABASE ~", "drop schema `~`"),
            List.of("CREATE DATABASE ~", "create schema `~`"));

    @EachKind
    void aDigestIsTheSameInAnotherSpellingAndDiffersForAnotherStatement(ServerKind kind) throws SQLException, Stop {
        Database database = Database.shared(kind);
        String schema = database.newSchema().schema();
        List<List<String>> runs = new ArrayList<>();
        for (int spelling = 0; spelling < 2; spelling++) {
            try (var watch = new Watch(database)) {
                Queries.execute(watch.session, spelling == 0 ? "USE " + schema : "USE mysql");
                List<String> digests = new ArrayList<>();
                for (List<String> spellings : SPELLINGS) {
                    List<LoggedStatement> logged =
                            watch.logging(spellings.get(spelling).replace("~", schema));
                    assertThat(logged).as(spellings.get(spelling)).hasSize(1);
                    digests.add(spellings.getFirst() + " "
                            + Logged.of(logged.getFirst()).digest());
                }
                runs.add(digests);
            }
        }
        assertThat(runs.getLast()).containsExactlyElementsOf(runs.getFirst());
        assertThat(runs.getFirst().stream().map(line -> line.substring(line.lastIndexOf(' '))))
                .doesNotHaveDuplicates();
    }

    @EachKind
    void aDropThatIsLoggedInPartsStillComesFromItsStatement(ServerKind kind) throws SQLException, Stop {
        Database database = Database.shared(kind);
        String schema = database.newSchema().schema();
        try (var watch = new Watch(database)) {
            Queries.execute(
                    watch.session,
                    "USE " + schema,
                    "CREATE TABLE a (id INT)",
                    "CREATE TABLE `b, c` (id INT) ENGINE=MyISAM",
                    "CREATE TEMPORARY TABLE passing (id INT)");
            String drop = "DROP TABLE `b, c`, passing, a";
            String subject = Logged.of(watch.asSent(drop), schema).subject();
            assertThat(watch.logging(drop))
                    .isNotEmpty()
                    .map(Logged::of)
                    .allMatch(logged -> logged.comesFrom(subject))
                    .noneMatch(logged -> logged.comesFrom("TABLE " + schema + ".b, " + schema + ".c"));
        }
    }

    @EachKind
    void writesInStatementFormatArePassedOnlyInSystemSchemas(ServerKind kind) throws SQLException, Stop {
        Database database = Database.shared(kind);
        String schema = database.newSchema().schema();
        try (var watch = new Watch(database)) {
            Queries.execute(
                    watch.session,
                    "USE " + schema,
                    "CREATE TABLE t (id INT PRIMARY KEY, value BIGINT)",
                    "CREATE TABLE mysql.rds_heartbeat2 (id INT PRIMARY KEY, value BIGINT) ENGINE=InnoDB",
                    "SET binlog_format = STATEMENT");
            try {
                for (String write : List.of(
                        "INSERT INTO ~(id, value) values (1, 2) ON DUPLICATE KEY UPDATE value = 3",
                        "REPLACE ~ VALUES (1, 4)",
                        "UPDATE LOW_PRIORITY ~ AS h SET h.value = 5",
                        "DELETE FROM ~ WHERE id = 1")) {
                    assertThat(watch.logging(write.replace("~", "mysql.rds_heartbeat2")))
                            .map(Logged::of)
                            .map(Logged::kind)
                            .containsExactly(Logged.Kind.PASSED);
                    Logged logged =
                            Logged.of(watch.logging(write.replace("~", "t")).getFirst());
                    assertThat(logged.kind()).isEqualTo(Logged.Kind.WRITE);
                    assertThat(logged.reach(TableFilter.ALL)).isEqualTo(Logged.Reach.ALL);
                    assertThat(logged.reach(TableFilter.of(List.of(), List.of("*.t"))))
                            .isEqualTo(Logged.Reach.NONE);
                }
                assertThat(watch.logging("UPDATE mysql.rds_heartbeat2 h, t SET t.value = h.value"))
                        .map(Logged::of)
                        .map(Logged::kind)
                        .containsExactly(Logged.Kind.WRITE);
            } finally {
                Queries.execute(watch.session, "DROP TABLE mysql.rds_heartbeat2");
            }
        }
    }

    /** Each is compared with what the row that was there really holds, after the default has changed. */
    @EachKind
    void aMissingColumnGetsWhatAddColumnGaveToExistingRows(ServerKind kind) throws SQLException, Stop {
        Database database = Database.shared(kind);
        var name = new ObjectName(database.newSchema().schema(), "t");
        Login account = database.newUser("SELECT ON *.*", "CREATE TEMPORARY TABLES ON `_bdr`.*");
        ServiceLogin service = PreflightIT.login(database, account);
        try (var watch = new Watch(database);
                Connection connection = watch.login.getConnection()) {
            var pipe = new Pipe(connection);
            Queries.execute(
                    watch.session,
                    "CREATE DATABASE IF NOT EXISTS _bdr CHARACTER SET utf8mb4 COLLATE utf8mb4_bin",
                    "USE " + name.schema(),
                    "SET time_zone = '+05:30', sql_mode = 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES', timestamp = 1700000000.123456");
            List<String> clauses = new ArrayList<>(List.of(
                    "ADD a INT",
                    "ADD COLUMN a INT NOT NULL",
                    "ADD a DATE NOT NULL",
                    "ADD a BIGINT UNSIGNED DEFAULT 18446744073709551615 FIRST",
                    "ADD \"a\" VARCHAR(9) NOT NULL DEFAULT 'é\\' AFTER id",
                    "ADD INDEX (id), ADD (b INT DEFAULT 1, a DECIMAL(5,2) DEFAULT -1.5)",
                    "ADD a DATETIME(6) DEFAULT CURRENT_TIMESTAMP(6)",
                    "ADD a TIMESTAMP NULL DEFAULT '2020-01-01 00:00:00'",
                    "ADD a JSON DEFAULT (JSON_ARRAY(1, 'x'))",
                    "ADD a ENUM('x', 'y') NOT NULL DEFAULT 'y'",
                    "ADD a BIT(3) DEFAULT b'101'",
                    "ADD a BINARY(3) DEFAULT x'ff', ALGORITHM=COPY",
                    "ADD a FLOAT /*!50000 DEFAULT 1.1 */ COMMENT 'a, b'",
                    "ADD a INT DEFAULT 4 INVISIBLE",
                    "ADD a INT UNIQUE",
                    "ADD a INT REFERENCES t (id)"));
            if (kind == ServerKind.MARIADB) {
                clauses.add("ADD IF NOT EXISTS a INT DEFAULT 1, ALTER a SET DEFAULT 2");
            }
            for (String clause : clauses) {
                LoggedStatement added = add(watch, clause);
                Queries.execute(watch.session, "ALTER TABLE t ALTER a DROP DEFAULT");
                assertThat(AddedColumns.adds(added, name, "A")).as(clause).isTrue();
                assertThat(AddedColumns.adds(added, name, "id")).isFalse();
                assertThat(AddedColumns.adds(added, new ObjectName("other", "t"), "a"))
                        .isFalse();
                Table table = new Tables(pipe, account.user()).find(name).orElseThrow();
                byte[] held = pipe.ask("SELECT " + columnA(table).select() + " FROM " + name.quoted())
                        .getFirst()
                        .get(0);
                pipe.ask("COMMIT");
                assertThat(AddedColumns.valueGiven(added, table, columnA(table), service))
                        .as(clause)
                        .isEqualTo(held);
            }

            LoggedStatement generated = add(watch, "ADD a INT AS (id + 1)");
            Table computed = new Tables(pipe, account.user()).find(name).orElseThrow();
            assertThat(AddedColumns.valueGiven(generated, computed, columnA(computed), service))
                    .isSameAs(Row.ABSENT);
            LoggedStatement varying = add(watch, "ADD a INT DEFAULT (id + 1)");
            Table table = new Tables(pipe, account.user()).find(name).orElseThrow();
            assertThatThrownBy(() -> AddedColumns.valueGiven(varying, table, columnA(table), service))
                    .isInstanceOf(Stop.class)
                    .hasMessageContaining("not one fixed value");
        }
    }

    private static LoggedStatement add(Watch watch, String clause) throws SQLException, Stop {
        Queries.execute(
                watch.session,
                "DROP TABLE IF EXISTS t",
                "CREATE TABLE t (id INT PRIMARY KEY) CHARACTER SET latin1",
                "INSERT INTO t VALUES (1)");
        return watch.logging("ALTER TABLE t " + clause).getFirst();
    }

    private static Column columnA(Table table) {
        return table.columns().stream()
                .filter(column -> column.name().equals("a"))
                .findFirst()
                .orElseThrow();
    }

    @EachKind
    void ddlThatARoutineBuiltIsJudgedByTheTargetsTables(ServerKind kind) throws SQLException, Stop {
        Database database = Database.shared(kind);
        String schema = database.newSchema().schema();
        try (var watch = new Watch(database)) {
            Queries.execute(
                    watch.session,
                    "CREATE DATABASE IF NOT EXISTS _bdr CHARACTER SET utf8mb4 COLLATE utf8mb4_bin",
                    "USE " + schema,
                    "CREATE PROCEDURE run(clause TEXT) BEGIN SET @s = CONCAT('ALTER TABLE t ', clause); PREPARE s FROM @s; EXECUTE s; END",
                    "SET explicit_defaults_for_timestamp = 0");
            Map<String, String> refusals = Map.of(
                    "MODIFY a INT DEFAULT 3",
                    "",
                    "ADD b INT",
                    "",
                    "MODIFY a BIGINT",
                    "MODIFY COLUMN a: ",
                    "DROP a",
                    "DROP COLUMN a: ",
                    "ADD b TIMESTAMP",
                    "ADD COLUMN b: ");
            for (Map.Entry<String, String> each : refusals.entrySet()) {
                String[] fresh = {"DROP TABLE IF EXISTS t", "CREATE TABLE t (id INT PRIMARY KEY, a INT)"};
                Queries.execute(watch.session, fresh);
                LoggedStatement logged =
                        watch.logging("CALL run('" + each.getKey() + "')").getFirst();
                Queries.execute(watch.session, fresh);
                assertThat(Rejudge.refusal(logged, watch.login)
                                .map(reason -> reason.substring(0, reason.indexOf(": ") + 2))
                                .orElse(""))
                        .as(each.getKey())
                        .isEqualTo(each.getValue());
            }
        }
    }
}
