package io.bdrproxy.it.ddl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.admin.sandbox.ServerOptions;
import io.bdrproxy.cluster.catalog.ServerCatalog;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.Driver;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.policy.ddl.Catalog;
import io.bdrproxy.policy.ddl.ObjectName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

class ServerCatalogIT {
    private static final String TRIAL = "(k INT PRIMARY KEY, c REAL, s CHAR(1) COLLATE latin1_bin) ENGINE=InnoDB";

    /** One connection, so that whatever a question leaves on it shows in the next. */
    private static HikariDataSource pool(Login account) {
        var pool = new HikariDataSource();
        pool.setJdbcUrl(account.url(Driver.MARIADB));
        pool.setUsername(account.user());
        pool.setPassword(account.password());
        pool.setMaximumPoolSize(1);
        pool.setConnectionInitSql("SET sql_mode = 'NO_ENGINE_SUBSTITUTION'");
        return pool;
    }

    @EachKind
    void findsTablesByTheirExactNamesWithNoRightButSelect(ServerKind kind) throws SQLException {
        Database database = Database.shared(kind);
        Login owner = database.newSchema();
        owner.execute("CREATE TABLE `a``b` (s CHAR(1) COLLATE latin1_bin)", "CREATE VIEW v AS SELECT 1 AS one");

        try (var pool = pool(database.newUser("SELECT ON *.*"))) {
            var catalog = new ServerCatalog(pool);

            assertThat(List.of("a`b", "v", "a`b ", "a_b", "%", "", "😀", "x".repeat(300)))
                    .filteredOn(name -> catalog.hasTable(new ObjectName(owner.schema(), name)))
                    .containsExactly("a`b", "v");
            assertThat(catalog.hasTable(new ObjectName("absent", "v"))).isFalse();
            assertThat(catalog.describe(new ObjectName(owner.schema(), "v"))).isEmpty();
            assertThat(catalog.describe(new ObjectName(owner.schema(), "a`b"))
                            .orElseThrow()
                            .collations())
                    .isEqualTo(Map.of("s", "latin1_bin"));
            assertThat(catalog.hasLoadableFunction("absent")).isFalse();
        }
    }

    @EachKind
    void aMissingRightIsNotTakenForAnAnswer(ServerKind kind) throws SQLException {
        Database database = Database.shared(kind);
        Login owner = database.newSchema();
        owner.execute("CREATE TABLE t (id INT)");

        try (var pool = pool(database.newUser())) {
            var catalog = new ServerCatalog(pool);

            assertThatThrownBy(() -> catalog.hasTable(new ObjectName(owner.schema(), "t")))
                    .isInstanceOf(Catalog.UnavailableException.class);
            assertThatThrownBy(() -> catalog.tryOut(TRIAL, "")).isInstanceOf(Catalog.UnavailableException.class);
        }
    }

    @EachKind
    void triesADefinitionOnAStrictServerAndLeavesNoTrace(ServerKind kind) throws SQLException {
        ServerOptions options = ServerOptions.DEFAULT
                .withoutTls()
                .with(
                        kind == ServerKind.MYSQL ? "--sql-require-primary-key=ON" : "--innodb-force-primary-key=ON",
                        "--binlog-format=ROW",
                        "--sql-mode=ANSI",
                        "--lower-case-table-names=1");
        try (Database database = Database.start(kind, options)) {
            database.root().execute("CREATE DATABASE _bdr");
            Login account = database.newUser("SELECT, PROCESS ON *.*", "ALL ON `_bdr`.*");
            List<List<String>> binlog = database.root().rows("SHOW BINARY LOGS");

            try (var pool = pool(account)) {
                var catalog = new ServerCatalog(pool);

                assertThat(catalog.tryOut("(c VARCHAR)", "ANSI")).isEmpty();
                assertThat(catalog.tryOut(TRIAL, "").orElseThrow().createStatement())
                        .contains("`c` double");
                assertThat(catalog.tryOut(TRIAL, "ANSI").orElseThrow().createStatement())
                        .contains("`c` float");
                assertThat(catalog.ignoresLetterCase()).isTrue();
                assertThat(catalog.hasTable(new ObjectName("_bdr", "column_trial")))
                        .isFalse();
                try (Connection connection = pool.getConnection()) {
                    assertThat(Queries.value(connection, "SELECT @@sql_mode")).isEqualTo("NO_ENGINE_SUBSTITUTION");
                }
            }

            assertThat(database.root().rows("SHOW BINARY LOGS")).isEqualTo(binlog);
        }
    }
}
