package io.bdrproxy.it.links;

import static io.bdrproxy.it.links.BinlogTail.describe;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.binlog.Binlog;
import io.bdrproxy.replicator.binlog.Group;
import io.bdrproxy.replicator.binlog.LoggedStatement;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BinlogStatementsIT {
    private static final String TABLE = "CREATE TABLE t (id INT PRIMARY KEY)";
    private static final String SETTINGS = """
            SELECT @@character_set_client, @@collation_connection, @@collation_server, @@time_zone,
              CAST(@@timestamp AS DECIMAL(20, 6)), @@foreign_key_checks, @@unique_checks, @@sql_auto_is_null,
              @@auto_increment_increment, @@auto_increment_offset, @@lc_time_names, @@explicit_defaults_for_timestamp""";

    /** Servers log the zone, the microseconds and the like only for a statement that has used them. */
    private static final String USES_THE_CLOCK = """
            ALTER TABLE t ADD a TIMESTAMP(6) NOT NULL DEFAULT NOW(6), ADD b TIMESTAMP NULL DEFAULT '2020-01-01 00:00:00'""";

    @TempDir
    Path scratch;

    @EachKind
    void theSettingsReplayOnEitherKindWithoutAdminRights(ServerKind kind) throws Exception {
        try (var tail = new BinlogTail(kind, scratch, TABLE, "INSERT t VALUES (1)")) {
            LoggedStatement statement = statement(tail.log("""
                    SET NAMES latin1 COLLATE latin1_german2_ci, collation_server = latin2_czech_cs, time_zone = '+05:30',
                      sql_mode = 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES,NO_ZERO_DATE', timestamp = 1700000000.000123,
                      foreign_key_checks = 0, unique_checks = 0, sql_auto_is_null = 1, auto_increment_increment = 40000,
                      auto_increment_offset = 3, lc_time_names = 'de_DE', explicit_defaults_for_timestamp = 0""", USES_THE_CLOCK));

            assertThat(statement.schema()).isEqualTo(tail.root.schema());
            assertThat(statement.threadId()).hasToString(Queries.value(tail.session, "SELECT CONNECTION_ID()"));
            assertThat(statement.errorCode()).isZero();
            assertThat(statement.sql().text()).isEqualTo(USES_THE_CLOCK);
            assertThat(statement.sql().dialect().characterSet().name()).isEqualTo("latin1");
            String mode = Queries.value(tail.session, "SELECT @@sql_mode");
            assertThat(statement.sql().dialect().sqlMode()).isEqualTo(mode);
            for (ServerKind target : Needs.kinds()) {
                try (Connection replay = replay(statement, target)) {
                    assertThat(Queries.rows(replay, SETTINGS)).isEqualTo(Queries.rows(tail.session, SETTINGS));
                    String fractions =
                            target == ServerKind.MYSQL ? ",TIME_TRUNCATE_FRACTIONAL" : ",TIME_ROUND_FRACTIONAL";
                    assertThat(Queries.value(replay, "SELECT @@sql_mode"))
                            .isEqualTo(mode + (target == kind ? "" : fractions));
                }
            }
        }
    }

    @EachKind
    void theUsualSettingsReplayTooAndTheSystemZoneBecomesAnOffset(ServerKind kind) throws Exception {
        try (var tail = new BinlogTail(kind, scratch, TABLE, "INSERT t VALUES (1)")) {
            LoggedStatement statement =
                    statement(tail.log("SET time_zone = SYSTEM, timestamp = 1700000000", USES_THE_CLOCK));

            for (ServerKind target : Needs.kinds()) {
                try (Connection replay = replay(statement, target)) {
                    assertThat(Queries.value(replay, "SELECT @@time_zone")).matches("[+-]\\d\\d:\\d\\d");
                    String probe =
                            "SELECT CONCAT(NOW(), @@explicit_defaults_for_timestamp + 0, @@character_set_connection, @@character_set_server)";
                    assertThat(Queries.value(replay, probe)).isEqualTo(Queries.value(tail.session, probe));
                }
            }
        }
    }

    @EachKind
    void createTableSelectIsOneGroupWithAStatementThatCanRun(ServerKind kind) throws Exception {
        try (var tail = new BinlogTail(kind, scratch, TABLE, "INSERT t VALUES (1), (2)")) {
            List<Group> groups = tail.log("CREATE TABLE c SELECT * FROM t", "DROP TABLE c");

            assertThat(describe(groups))
                    .hasSize(2)
                    .first()
                    .asString()
                    .startsWith("CREATE TABLE")
                    .endsWith("INSERT c[1, 2]");
            assertThat(groups.getFirst().body().hasStatements()).isTrue();
            tail.run(statement(groups).sql().text(), "INSERT c VALUES (3)");
        }
    }

    @EachKind
    void theSchemaIsOneThatCanBeUsed(ServerKind kind) throws Exception {
        try (var tail = new BinlogTail(kind, scratch)) {
            String other = tail.root.schema() + "_other";

            assertThat(tail.log(
                            "CREATE DATABASE " + other,
                            "ALTER DATABASE CHARACTER SET latin1",
                            "DROP DATABASE " + other))
                    .extracting(group -> statement(List.of(group)).schema())
                    .containsExactly("", tail.root.schema(), "");
        }
    }

    @EachKind
    void writesThatAreLoggedAsTextSurviveARollback(ServerKind kind) throws Exception {
        try (var tail = new BinlogTail(
                kind,
                scratch,
                "CREATE TABLE t (id INT PRIMARY KEY AUTO_INCREMENT)",
                "CREATE TABLE m (id INT) ENGINE = MyISAM")) {
            assertThat(describe(tail.log("SET binlog_format = STATEMENT, @a = 5", "INSERT t VALUES (NULL), (@a)")))
                    .containsExactly("INSERT t VALUES (NULL), (@a)");
            // MySQL refuses such a transaction.
            if (kind == ServerKind.MARIADB) {
                assertThat(describe(
                                tail.log("BEGIN", "INSERT t VALUES (9)", "INSERT m SELECT MAX(id) FROM t", "ROLLBACK")))
                        .containsExactly("INSERT t VALUES (9) INSERT m SELECT MAX(id) FROM t");
            }
        }
    }

    @Test
    void aTransactionWithoutAGtidNamesTheSetting() throws Exception {
        try (var tail = new BinlogTail(ServerKind.MYSQL, scratch)) {
            GtidPosition before = tail.position();
            tail.run(TABLE);
            tail.run("SET GLOBAL gtid_mode = ON_PERMISSIVE");
            try {
                assertThatThrownBy(tail::open).isInstanceOf(Stop.class).hasMessageContaining("gtid_mode");
                tail.root.execute("SET gtid_next = ANONYMOUS", "INSERT t VALUES (1)", "SET gtid_next = AUTOMATIC");
            } finally {
                tail.run("SET GLOBAL gtid_mode = ON");
            }
            tail.run("INSERT t VALUES (2)");

            assertThatThrownBy(() -> tail.drain(tail.open(tail.login(), before, BinlogTail.ALL)))
                    .isInstanceOf(Stop.class)
                    .hasMessageContaining("gtid_mode");
        }
    }

    @Test
    void aTwoPhaseAlterGivesOneStatementAndAFailedOneNone() throws Exception {
        try (var tail =
                new BinlogTail(ServerKind.MARIADB, scratch, "CREATE TABLE t (id INT)", "INSERT t VALUES (1), (1)")) {
            Binlog log = tail.open();
            tail.run("SET binlog_alter_two_phase = 1", "ALTER TABLE t ADD KEY (id)");
            Queries.failure(tail.session, "ALTER TABLE t ADD UNIQUE KEY (id)");

            assertThat(describe(tail.drain(log))).containsExactly("", "ALTER TABLE t ADD KEY (id)", "", "");
        }
    }

    @EachKind
    void anIncidentIsNeverPassedOverUnlessItIsBeforeTheStart(ServerKind kind) throws Exception {
        try (var tail = new BinlogTail(kind, scratch, TABLE, "CREATE TABLE m (v LONGBLOB) ENGINE = MyISAM")) {
            Binlog log = tail.open();
            tail.run("SET GLOBAL max_binlog_stmt_cache_size = 4096, GLOBAL binlog_stmt_cache_size = 4096");
            try {
                assertThatThrownBy(() -> tail.root.execute("INSERT m VALUES (REPEAT('x', 100000))"))
                        .hasMessageContaining("max_binlog_stmt_cache_size");
            } finally {
                tail.run("SET GLOBAL max_binlog_stmt_cache_size = DEFAULT, GLOBAL binlog_stmt_cache_size = DEFAULT");
            }

            if (kind == ServerKind.MYSQL) {
                assertThat(describe(tail.drain(log))).singleElement().asString().contains("incident");
            } else {
                assertThatThrownBy(() -> tail.drain(log))
                        .isInstanceOf(Stop.class)
                        .hasMessageContaining("incident");
            }
            tail.run("INSERT t VALUES (1)");
            assertThat(describe(tail.log("INSERT t VALUES (2)"))).containsExactly("INSERT t[2]");
        }
    }

    private static LoggedStatement statement(List<Group> groups) {
        return (LoggedStatement) groups.getFirst().body().events().iterator().next();
    }

    private static Connection replay(LoggedStatement statement, ServerKind target) throws SQLException {
        Login nobody = Database.shared(target).newUser();
        Connection connection = BinlogTail.service(nobody, nobody.port()).getConnection();
        Queries.execute(
                connection,
                statement
                        .settings()
                        .set(ServerVersion.parse(connection.getMetaData().getDatabaseProductVersion())));
        return connection;
    }
}
