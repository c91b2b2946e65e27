package io.bdrproxy.it.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.Assumptions.abort;

import io.bdrproxy.admin.sandbox.Certificates;
import io.bdrproxy.admin.sandbox.Loopback;
import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.admin.sandbox.ServerOptions;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.ProxyConfiguration;
import io.bdrproxy.it.harness.Queries;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckIT {
    /** Every global setting that could upset a query of ours. Sandbox servers have performance_schema off. */
    private static final String AWKWARD = """
            SET GLOBAL sql_mode = 'ANSI,NO_BACKSLASH_ESCAPES', GLOBAL autocommit = 0, GLOBAL sql_select_limit = 1,
                GLOBAL sql_safe_updates = 1, GLOBAL completion_type = 'RELEASE', GLOBAL time_zone = '+05:30',
                GLOBAL sql_quote_show_create = 0, GLOBAL default_storage_engine = MyISAM
            """;

    @TempDir
    private Path directory;

    /** MySQL 8.4 answers some unknown names with "plugin is not loaded". */
    @Test
    void everyMissingAccountGetsItsCreateUser() throws SQLException {
        try (Database database =
                Database.start(ServerKind.MYSQL, ServerOptions.DEFAULT.with("--loose-mysql-native-password=OFF"))) {
            for (int i = 0; i < 40; i++) {
                Login unknown = database.root().as("nobody_" + i, "secret");
                if (catchThrowableOfType(SQLException.class, unknown::connect).getErrorCode() == 1524) {
                    assertThat(check(Proxy.on(database).set("backend.user", unknown.user()))
                                    .sql())
                            .anyMatch(sql -> sql.startsWith("CREATE USER") && sql.contains(unknown.user()));
                    return;
                }
            }
        }
        abort("this server denies every unknown name alike");
    }

    /** As on a managed service: once the printed SQL has run, nobody who takes part has a SUPER-like right. */
    @EachKind
    void whatItPrintsTakesANewServerToAWorkingProxy(ServerKind kind) throws SQLException {
        ServerOptions options = ServerOptions.DEFAULT.withoutTls().with("--connect-timeout=5", "--binlog-format=MIXED");
        try (Database database = Database.start(kind, options)) {
            ProxyConfiguration configuration = Proxy.on(database);
            Login operator = database.newUser("CREATE USER ON *.*", "ALL ON shop.*");
            if (kind == ServerKind.MYSQL) {
                database.server().execute("SET GLOBAL partial_revokes = ON");
            }

            CheckRun noAccount = check(configuration);
            assertThat(noAccount.problems()).singleElement().asString().contains("Access denied");
            assertThat(noAccount.output()).doesNotContain(ProxyConfiguration.SERVICE_PASSWORD);
            database.server()
                    .execute(Arrays.stream(noAccount.sql())
                            .map(sql -> sql.replace("<password>", ProxyConfiguration.SERVICE_PASSWORD))
                            .toArray(String[]::new));

            String binlog = binlogPosition(database);
            CheckRun settings = check(configuration);
            assertThat(binlogPosition(database)).as("check writes nothing").isEqualTo(binlog);
            assertThat(settings.problems()).anyMatch(line -> line.contains("set the parameter connect_timeout to 10"));
            assertThat(settings.output())
                    .contains("note: binlog_format is MIXED", "set the parameter binlog_format to ROW");
            database.server().execute(settings.sql());

            database.server().execute(AWKWARD);
            assertThat(check(configuration).result().success()).endsWith("Passed: 0 problems, 0 notes.\n");
            try (Proxy proxy = configuration.launch()) {
                proxy.awaitReady();
                useEveryGrant(operator.through(proxy));
            }
            assertThat(check(configuration).result().success()).contains("with the role primary");

            database.server()
                    .execute(
                            "SET autocommit = 1, sql_safe_updates = 0",
                            "UPDATE _bdr.site SET format = format + 1",
                            "SET GLOBAL read_only = 1");
            assertThat(check(configuration).problems())
                    .satisfiesExactly(
                            line -> assertThat(line).contains("read_only is on"),
                            line -> assertThat(line).contains("Upgrade bdr-proxy"));
        }
    }

    private static void useEveryGrant(Login operator) throws SQLException {
        try (Connection connection = operator.connect()) {
            Queries.execute(
                    connection,
                    "SET autocommit = 1, sql_select_limit = 100",
                    "ADMIN SET BDR ROLE PRIMARY",
                    "CREATE DATABASE shop",
                    "CREATE TABLE shop.t (id INT PRIMARY KEY, note VARCHAR(9)) ENGINE = InnoDB",
                    "ALTER TABLE shop.t MODIFY note VARCHAR(9) COMMENT 'it''s a \\'",
                    "CREATE PROCEDURE shop.prune() ALTER TABLE shop.t DROP COLUMN note");
            assertThat(Queries.failure(connection, "CALL shop.prune()").getMessage())
                    .contains("DROP COLUMN");
            assertThat(Queries.failure(connection, "ALTER TABLE shop.t MODIFY note INT")
                            .getErrorCode())
                    .isEqualTo(8263);
            assertThat(Queries.rows(connection, "ADMIN SHOW BDR DDL"))
                    .extracting(row -> row.get(2))
                    .hasSize(4)
                    .contains("ALTER TABLE shop.t MODIFY note VARCHAR(9) COMMENT 'it''s a \\'");
        }
    }

    @EachKind
    void theGrantsFitAnyAccountAndOpenNoOtherSchema(ServerKind kind) throws SQLException {
        Database database = Database.shared(kind);
        Login account = database.root().as("o'brien\\@x", "secret");
        database.server().execute("CREATE USER `o'brien\\@x`@'%' IDENTIFIED BY 'secret'");
        ProxyConfiguration configuration =
                Proxy.on(database).set("backend.user", account.user()).set("backend.password", "secret");

        CheckRun first = check(configuration);
        assertThat(first.problems()).singleElement().asString().contains("lacks grants");
        database.server().execute(first.sql());

        assertThat(check(configuration).problems()).isEmpty();
        try (Connection connection = account.connect()) {
            assertThat(Queries.failure(connection, "CREATE DATABASE abdr").getErrorCode())
                    .isEqualTo(1044);
        }
    }

    /** MariaDB lets its version be set, which is how Cloud SQL marks its servers. */
    @Test
    void onARecognisedManagedServiceItNamesTheParameterInPlaceOfSql() throws SQLException {
        ServerOptions options =
                ServerOptions.DEFAULT.with("--version=10.11.0-MariaDB-google", "--connect-timeout=5", "--skip-log-bin");
        try (Database database = Database.start(ServerKind.MARIADB, options)) {
            CheckRun run = check(Proxy.on(database).createServiceAccount());

            assertThat(run.problems())
                    .singleElement()
                    .asString()
                    .contains("Set the parameter connect_timeout to 10 in the Cloud SQL");
            assertThat(run.output()).contains("note: log_bin is off");
            assertThat(run.sql()).isEmpty();
        }
    }

    @Test
    void namesAServerThatCannotBeReachedAndAKeyThatDoesNotFit() {
        Database database = Database.shared(Needs.anyKind());
        ProxyConfiguration configuration = Proxy.on(database)
                .set("backend.address", Loopback.HOST + ":" + Loopback.freePort())
                .set("tls.certificate", database.server().certificates().certificate())
                .set("tls.key", Certificates.create(directory.resolve("other")).key());

        assertThat(check(configuration).problems())
                .satisfiesExactly(
                        line -> assertThat(line).contains("key.pem"),
                        line -> assertThat(line).contains("Connection refused", "backend.address"));
    }

    private CheckRun check(ProxyConfiguration configuration) {
        return CheckRun.of(configuration, directory);
    }

    private static String binlogPosition(Database database) throws SQLException {
        List<List<String>> logs = database.root().rows("SHOW BINARY LOGS");
        return logs.toString();
    }
}
