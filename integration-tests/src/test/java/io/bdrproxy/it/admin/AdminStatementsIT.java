package io.bdrproxy.it.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.Driver;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.Queries;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;

class AdminStatementsIT {
    private static final String SHOW_ROLE = "ADMIN SHOW BDR ROLE";
    private static final int NEEDS_PRIVILEGE = 1227;

    @EachKind
    void setShowAndUnsetWorkPlainAndPreparedWithBothDrivers(ServerKind kind) throws SQLException {
        for (Driver driver : Driver.values()) {
            try (Connection connection = Proxy.shared(kind)
                            .root()
                            .connect(driver, "useServerPrepStmts=true", "emulateUnsupportedPstmts=false");
                    PreparedStatement show = connection.prepareStatement(SHOW_ROLE);
                    PreparedStatement set = connection.prepareStatement("ADMIN SET BDR ROLE SECONDARY")) {
                Queries.execute(connection, "/* why */ admin  Set\nbdr /**/ role primary force ; -- done");
                assertThat(role(show)).isEqualTo("primary");

                assertThat(set.execute()).isFalse();
                assertThat(Queries.value(connection, SHOW_ROLE)).isEqualTo("secondary");

                Queries.execute(connection, "ADMIN UNSET BDR ROLE");
                assertThat(role(show)).isEmpty();
            }
        }
    }

    private static String role(PreparedStatement show) throws SQLException {
        assertThat(show.execute()).isTrue();
        try (ResultSet result = show.getResultSet()) {
            assertThat(result.next()).isTrue();
            return result.getString("BDR_ROLE");
        }
    }

    @EachKind
    void aMistakeIsASyntaxErrorThatTeachesAndChangesNothing(ServerKind kind) throws SQLException {
        try (Connection connection = Proxy.shared(kind).root().connect()) {
            Queries.execute(connection, "ADMIN SET BDR ROLE PRIMARY");

            assertThat(Queries.failure(connection, "ADMIN SET BDR ROLE NONE").getMessage())
                    .contains("ADMIN UNSET BDR ROLE");
            SQLException unknown = Queries.failure(connection, "ADMIN SET BDR ROLE SECONDARY NOW");
            assertThat(unknown.getErrorCode()).isEqualTo(1064);
            assertThat(unknown.getMessage()).contains("ADMIN ADOPT BDR SITE");
            assertThat(Queries.value(connection, SHOW_ROLE)).isEqualTo("primary");
        }
    }

    @EachKind
    void explainJudgesUnderTheRoleWithoutRunning(ServerKind kind) throws SQLException {
        try (Connection connection = Proxy.shared(kind).newSchema().connect()) {
            Queries.execute(connection, "ADMIN UNSET BDR ROLE", "CREATE TABLE t (id INT PRIMARY KEY, bio TEXT)");
            assertExplained(connection, "ALTER TABLE t DROP COLUMN bio", "nonreplicable", "yes", "bio");

            Queries.execute(connection, "ADMIN SET BDR ROLE PRIMARY");
            assertExplained(connection, "ALTER TABLE t DROP COLUMN bio;", "nonreplicable", "no", "Instead");
            assertExplained(connection, "ALTER TABLE t ADD c INT ;", "replicable", "yes", "ADD");
            assertExplained(connection, "/*!50000 DROP TABLE t */", "nonreplicable", "no", "DROP TABLE");
            assertExplained(connection, "CREATE PROCEDURE p() BEGIN DO 1; DO 2; END", "replicable", "yes", "PROCEDURE");
            assertExplained(connection, "CREATE USER nobody", "unmanaged", "yes", "USER");
            assertExplained(connection, "SELECT 1", "not-ddl", "yes", "no schema");
            Queries.execute(connection, "SET sql_log_bin = 0");
            assertExplained(connection, "ALTER TABLE t ADD c INT", "replicable", "no", "sql_log_bin");

            Queries.execute(connection, "ADMIN SET BDR ROLE SECONDARY");
            assertExplained(connection, "ALTER TABLE t ADD c INT", "replicable", "no", "at the primary");
            assertThat(Queries.column(connection, "SHOW COLUMNS FROM t")).containsExactly("id", "bio");
        }
    }

    private static void assertExplained(
            Connection connection, String sql, String ddlClass, String allowed, String reason) throws SQLException {
        List<String> row = Queries.rows(connection, "ADMIN EXPLAIN BDR " + sql).getFirst();
        assertThat(row).as(sql).startsWith(ddlClass, allowed);
        assertThat(row.get(2)).as(sql).contains(reason);
    }

    @EachKind
    void theHistoryShowsTheNewestFirst(ServerKind kind) throws SQLException {
        Login root = Proxy.shared(kind).newSchema();
        String create = "CREATE TABLE t (id INT PRIMARY KEY) COMMENT 'größe 東'";
        try (Connection connection = root.connect()) {
            Queries.execute(connection, "ADMIN SET BDR ROLE PRIMARY", create);
            Queries.failure(connection, "ALTER TABLE t ADD id INT");

            List<List<String>> history = Queries.rows(connection, "ADMIN SHOW BDR DDL");

            assertThat(history.get(0))
                    .startsWith("east", "primary", "ALTER TABLE t ADD id INT")
                    .endsWith("error 1060", "", "");
            assertThat(history.get(1))
                    .startsWith("east", "primary", create, root.schema())
                    .endsWith("ok", "", "");
            assertThat(history.get(1).get(4)).startsWith("root");
            assertThat(Instant.parse(history.get(1).get(5)))
                    .isBeforeOrEqualTo(Instant.parse(history.get(0).get(5)));
        }
    }

    @EachKind
    void everyStatementNeedsOneOfThreeRights(ServerKind kind) throws SQLException {
        Proxy proxy = Proxy.shared(kind);
        Database database = proxy.database();
        proxy.root().execute("ADMIN SET BDR ROLE PRIMARY");
        try (Connection plain = database.newUser("SELECT, CREATE, DROP, PROCESS, RELOAD ON *.*")
                .through(proxy)
                .connect()) {
            for (String sql : List.of(
                    SHOW_ROLE,
                    "ADMIN SET BDR ROLE SECONDARY",
                    "ADMIN UNSET BDR ROLE",
                    "ADMIN SHOW BDR DDL",
                    "ADMIN EXPLAIN BDR DROP TABLE a.b",
                    "ADMIN ADOPT BDR SITE")) {
                assertThat(Queries.failure(plain, sql).getErrorCode()).as(sql).isEqualTo(NEEDS_PRIVILEGE);
            }
        }
        List<String> rights = kind == ServerKind.MYSQL
                ? List.of("SUPER", "CREATE USER", "SYSTEM_VARIABLES_ADMIN")
                : List.of("SUPER", "CREATE USER");
        for (String right : rights) {
            assertThat(database.newUser(right + " ON *.*").through(proxy).value(SHOW_ROLE))
                    .as(right)
                    .isEqualTo("primary");
        }
    }

    @EachKind
    void aRightCountsWhileItsRoleIsActiveAndANameNeverDoes(ServerKind kind) throws SQLException {
        Proxy proxy = Proxy.shared(kind);
        Login user = proxy.database().newUser();
        proxy.root().execute("ADMIN UNSET BDR ROLE");
        proxy.database()
                .server()
                .execute(
                        "CREATE ROLE inner_admin, outer_admin, `SUPER ON *.* TO x`",
                        "GRANT CREATE USER ON *.* TO inner_admin",
                        "GRANT inner_admin TO outer_admin",
                        "GRANT outer_admin TO " + user.user(),
                        "GRANT `SUPER ON *.* TO x` TO " + user.user());
        try (Connection connection = user.through(proxy).connect()) {
            Queries.execute(
                    connection, "SET sql_mode = 'ANSI', sql_quote_show_create = 0", "SET ROLE `SUPER ON *.* TO x`");
            assertThat(Queries.failure(connection, SHOW_ROLE).getErrorCode()).isEqualTo(NEEDS_PRIVILEGE);

            Queries.execute(connection, "SET ROLE outer_admin");
            assertThat(Queries.value(connection, SHOW_ROLE)).isEmpty();

            Queries.execute(connection, "SET ROLE NONE");
            assertThat(Queries.failure(connection, SHOW_ROLE).getErrorCode()).isEqualTo(NEEDS_PRIVILEGE);
        }
    }
}
