package io.bdrproxy.it.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.admin.sandbox.ServerOptions;
import io.bdrproxy.it.harness.Costly;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.NativeChannel;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.ProxyConfiguration;
import io.bdrproxy.it.harness.Queries;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** Two sites that the servers' own replication joins both ways, with no filter, so that it copies {@code _bdr}. */
@Costly(ServerKind.MARIADB)
class NativeReplicationIT {
    @TempDir
    private Path directory;

    @EachKind
    void eachSiteKeepsItsNameAndRoleAndCheckPrintsTheFilter(ServerKind kind) throws SQLException {
        try (Database east = Database.start(kind, ServerOptions.DEFAULT);
                Database west = Database.start(kind, ServerOptions.DEFAULT.with("--performance-schema=ON"))) {
            if (east.server().pid().isEmpty()) {
                Needs.missing("Install " + kind + ": servers in containers cannot replicate over loopback.");
            }
            NativeChannel.start(west, east, "");
            NativeChannel.start(east, west, "west site");
            east.root().execute("CREATE DATABASE shop", "CREATE TABLE shop.marks (id INT PRIMARY KEY)");
            ProxyConfiguration eastSettings = Proxy.on(east);
            ProxyConfiguration westSettings = Proxy.on(west).set("site", "west");
            try (Proxy eastProxy = eastSettings.start()) {
                eastProxy.root().execute("ADMIN SET BDR ROLE PRIMARY");
                awaitCopied(east, west, 1);
                assertThat(CheckRun.of(westSettings, directory).sql()).contains("ADMIN ADOPT BDR SITE;");
                try (Proxy westProxy = westSettings.launch()) {
                    westProxy.awaitReady();
                    joinAsSecondary(westProxy.root());
                    awaitCopied(west, east, 2);
                    eastProxy.root().execute("ALTER TABLE shop.marks ADD COLUMN note INT");
                    awaitCopied(east, west, 3);

                    assertThat(eastProxy.root().value("ADMIN SHOW BDR ROLE")).isEqualTo("primary");
                    assertThat(westProxy.root().value("ADMIN SHOW BDR ROLE")).isEqualTo("secondary");

                    addTheFilter(west, westSettings);
                    // East's filters are hidden: on MariaDB by the channel's name, on MySQL by performance_schema.
                    String monitor = kind == ServerKind.MYSQL ? "REPLICATION CLIENT" : "SLAVE MONITOR";
                    assertThat(CheckRun.of(eastSettings, directory).result().success())
                            .contains("several sites (east, west)", monitor, "'\\_bdr.%'");
                    east.root().execute("SET sql_log_bin = 0", "GRANT " + monitor + " ON *.* TO bdr");
                    addTheFilter(east, eastSettings);
                    eastProxy.root().execute("ADMIN UNSET BDR ROLE");
                    westProxy.root().execute("ADMIN UNSET BDR ROLE");
                    awaitCopied(east, west, 4);
                    awaitCopied(west, east, 5);
                }
            }
            String roles = "SELECT name, role FROM _bdr.site ORDER BY name";
            assertThat(east.root().rows(roles)).containsExactly(List.of("east", ""), List.of("west", "secondary"));
            assertThat(west.root().rows(roles)).containsExactly(List.of("east", "primary"), List.of("west", ""));
        }
    }

    private static void joinAsSecondary(Login root) throws SQLException {
        try (Connection connection = root.connect()) {
            assertThat(Queries.failure(connection, "CREATE DATABASE early").getMessage())
                    .contains("ADMIN ADOPT BDR SITE");
            Queries.execute(connection, "ADMIN ADOPT BDR SITE", "ADMIN SET BDR ROLE SECONDARY");
        }
    }

    private void addTheFilter(Database site, ProxyConfiguration settings) throws SQLException {
        CheckRun before = CheckRun.of(settings, directory);
        assertThat(before.problems()).singleElement().asString().contains("several sites (east, west)", "copies _bdr");
        assertThat(String.join("\n", before.sql()))
                .as("a rule that was there is kept")
                .contains("old\\_logs.%");

        site.server().execute(before.sql());

        assertThat(CheckRun.of(settings, directory).result().success()).contains("leaves _bdr out", "0 notes");
    }

    /** Also shows that the channel still runs. */
    private static void awaitCopied(Database from, Database to, int mark) throws SQLException {
        from.root().execute("INSERT INTO shop.marks (id) VALUES (" + mark + ")");
        await().ignoreExceptions()
                .until(() -> to.root()
                        .value("SELECT COUNT(*) FROM shop.marks WHERE id = " + mark)
                        .equals("1"));
    }
}
