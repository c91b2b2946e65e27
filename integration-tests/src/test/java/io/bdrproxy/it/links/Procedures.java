package io.bdrproxy.it.links;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.admin.sandbox.Client;
import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.cluster.link.LinkTables;
import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshSite;
import io.bdrproxy.it.harness.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The commands of docs/sites.md. */
final class Procedures {
    private static final Pattern GTIDS =
            Pattern.compile("(?:GTID_PURGED=/\\*!80000 '\\+'\\*/ |gtid_slave_pos=)'([^']*)'");

    /** A dump, and the GTIDs that it holds. */
    record Dump(String text, String gtids) {}

    private Procedures() {}

    static Dump dump(Database server, String... moreSchemas) {
        String text = Command.client(Client.dump(server.kind()), server.root())
                .arguments("--single-transaction", "--routines")
                .arguments(
                        isMySql(server)
                                ? new String[] {"--set-gtid-purged=ON"}
                                : new String[] {"--gtid", "--master-data=2"})
                .arguments("--databases", Traffic.SCHEMA, Mesh.MARKERS)
                .arguments(moreSchemas)
                .run()
                .success();
        Matcher gtids = GTIDS.matcher(text);
        assertThat(gtids.find()).as("the dump names its GTIDs").isTrue();
        return new Dump(text, gtids.group(1));
    }

    /** Returns the server's own GTIDs afterwards. */
    static String load(Database server, Dump dump) throws SQLException {
        Command.client(Client.shell(server.kind()), server.root())
                .input(dump.text())
                .run()
                .success();
        return logged(server);
    }

    static void wipe(Database server) throws SQLException {
        server.root().execute("DROP DATABASE " + Traffic.SCHEMA, "DROP DATABASE " + Mesh.MARKERS, "DROP DATABASE _bdr");
        resetGtids(server);
    }

    static void resetGtids(Database server) throws SQLException {
        boolean renamed =
                isMySql(server) && !server.root().value("SELECT @@version").startsWith("8.0.");
        // MariaDB refuses until the last reader of its log has gone.
        await().ignoreExceptionsInstanceOf(SQLException.class)
                .pollDelay(Duration.ZERO)
                .untilAsserted(() -> server.root().execute(renamed ? "RESET BINARY LOGS AND GTIDS" : "RESET MASTER"));
    }

    static String logged(Database server) throws SQLException {
        return server.root().value(isMySql(server) ? "SELECT @@gtid_executed" : "SELECT @@gtid_binlog_pos");
    }

    /** What a server has applied by the servers' own replication. */
    static String replicated(Database server) throws SQLException {
        return server.root().value(isMySql(server) ? "SELECT @@gtid_executed" : "SELECT @@gtid_slave_pos");
    }

    static void replicate(Database replica, Database source) throws SQLException {
        Login root = source.root();
        String from = "@_HOST = '%s', @_PORT = %d, @_USER = 'copier', @_PASSWORD = 'copier', @_SSL = 1"
                .formatted(root.host(), root.port());
        root.execute(
                "SET sql_log_bin = 0",
                "CREATE USER copier IDENTIFIED BY 'copier'",
                "GRANT REPLICATION SLAVE ON *.* TO copier");

        replica.root()
                .execute(
                        isMySql(replica)
                                ? "CHANGE REPLICATION SOURCE TO SOURCE_AUTO_POSITION = 1, "
                                        + from.replace("@", "SOURCE")
                                : "CHANGE MASTER TO MASTER_USE_GTID = slave_pos, " + from.replace("@", "MASTER"),
                        "START REPLICA");
    }

    static void awaitReplicated(Database replica, Database source) throws SQLException {
        String wait = isMySql(replica) ? "WAIT_FOR_EXECUTED_GTID_SET" : "MASTER_GTID_WAIT";
        assertThat(replica.root().value("SELECT " + wait + "('" + logged(source) + "', 60)"))
                .isEqualTo("0");
    }

    static void removeChannel(Database replica) throws SQLException {
        replica.root().execute("STOP REPLICA", "RESET REPLICA ALL");
    }

    static void purgeLogs(Database server) throws SQLException {
        Login root = server.root();
        root.execute("FLUSH BINARY LOGS");
        String last = root.rows("SHOW BINARY LOGS").getLast().getFirst();
        // A file stays while it is read, and on MariaDB until the next one has a checkpoint.
        await().atMost(Duration.ofSeconds(30)).pollDelay(Duration.ZERO).until(() -> {
            root.execute("PURGE BINARY LOGS TO '" + last + "'");
            return root.rows("SHOW BINARY LOGS").size() == 1;
        });
    }

    static void start(MeshSite site, String source, String gtids) throws SQLException {
        awaitRun(site, source);
        site.root().execute(startStatement(source, gtids));
    }

    /** The error of a START that must fail, and must leave the link with no position and no order. */
    static String refusal(MeshSite site, String source, String gtids) throws SQLException {
        try (Connection connection = site.root().connect()) {
            String message =
                    Queries.failure(connection, startStatement(source, gtids)).getMessage();
            assertThat(Queries.rows(
                            connection,
                            "SELECT position IS NULL, order_kind FROM _bdr.link WHERE site = '" + site
                                    + "' AND source = '" + source + "'"))
                    .containsExactly(List.of("1", ""));
            return message;
        }
    }

    static void awaitRun(MeshSite site, String source) {
        String held = "SELECT IS_USED_LOCK('" + LinkTables.lockName(site.name(), source) + "') IS NOT NULL";
        await().atMost(Duration.ofMinutes(1))
                .pollDelay(Duration.ZERO)
                .until(() -> site.direct().value(held).equals("1"));
    }

    /** Those on the rows that a test writes by hand. The statement that shows conflicts gives only the newest. */
    static int pinnedConflicts(MeshSite site) throws SQLException {
        return site.direct()
                .rows("SELECT 1 FROM _bdr.conflict WHERE table_name = 'pinned' AND site = '" + site + "'")
                .size();
    }

    static boolean isMySql(Database server) {
        return server.kind() == ServerKind.MYSQL;
    }

    private static String startStatement(String source, String gtids) {
        return "ADMIN START BDR LINK " + source + " AT '" + gtids + "'";
    }
}
