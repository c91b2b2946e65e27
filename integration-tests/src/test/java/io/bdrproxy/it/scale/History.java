package io.bdrproxy.it.scale;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.MeshSite;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.it.verify.VerifyRun;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;

/** A site's {@code _bdr} as after months of use, with its history full, so that each new row is one too many. */
final class History {
    static final int KEPT_STAMPS = 10_000;
    static final int KEPT_CONFLICTS = 100_000;

    /** Past the days for which every conflict is kept. */
    private static final String AGE = "INTERVAL 8 DAY";
    /** No process waits longer between two prunings. */
    private static final String PRUNING = "INTERVAL 8 MINUTE";

    private History() {}

    /** Gives a master and its replica the same rows, if it is run at each. */
    static void fill(Database server, String site) throws SQLException {
        server.root().execute("SET sql_log_bin = 0", """
                        INSERT INTO _bdr.stamp (site, id, origin, role, class, server, server_started, thread_id,
                          pseudo_thread_id, user, default_schema, statement, opened_at, closed_at, outcome)
                        SELECT '%s', 100000 + n, 'east', 'primary', 'replicable', '', 0, 0, 0, 'app', 'soak',
                          'CREATE TABLE t (id INT)', '2020-01-01', '2020-01-01', 'ok' FROM %s""".formatted(site, VerifyRun.numbers(KEPT_STAMPS)), """
                        INSERT INTO _bdr.conflict (site, id, source, gtid, table_schema, table_name, row_key, kind,
                          winner, loser, losing_row, settled_at)
                        SELECT '%s', n, 'north', '', 'soak', 'hot', '{"id": 1}', 'update-update', 'east', 'west',
                          REPEAT('x', 80), UTC_DATE() - INTERVAL 30 DAY FROM %s""".formatted(
                        site, VerifyRun.numbers(KEPT_CONFLICTS)));
    }

    /** Fails if the history has outgrown its retention. */
    static Map<Gauge, Long> measure(MeshSite site) throws SQLException {
        try (Connection connection = site.direct().connect()) {
            String due = "UTC_TIMESTAMP() - " + PRUNING;
            assertThat(count(connection, "stamp WHERE opened_at < " + due))
                    .as("the stamps that a pruning at %s has seen", site)
                    .isLessThanOrEqualTo(KEPT_STAMPS);
            assertThat(count(connection, "conflict WHERE settled_at < " + due + " - " + AGE))
                    .as("the old conflicts that a pruning at %s has seen", site)
                    .isLessThanOrEqualTo(KEPT_CONFLICTS);
            long others = 0;
            for (String table : Queries.column(connection, "SHOW TABLES FROM _bdr")) {
                others += table.equals("stamp") || table.equals("conflict") ? 0 : count(connection, table);
            }
            String spaces =
                    site.database().kind() == ServerKind.MYSQL ? "INNODB_TABLESPACES" : "INNODB_SYS_TABLESPACES";
            long bytes = Long.parseLong(Queries.value(
                    connection,
                    "SELECT SUM(FILE_SIZE) FROM information_schema." + spaces + " WHERE NAME LIKE '_bdr/%'"));
            return Map.of(Gauge.OTHER_ROWS, others, Gauge.FILES, bytes / 1024);
        }
    }

    /** Makes the new conflicts old enough to count against the retention, and says how many there were. */
    static int age(MeshSite site) throws SQLException {
        try (Connection connection = site.direct().connect()) {
            // A locking scan would hold up the link.
            Queries.execute(
                    connection,
                    "SET TRANSACTION ISOLATION LEVEL READ COMMITTED",
                    "UPDATE _bdr.conflict SET settled_at = settled_at - " + AGE + " WHERE id > " + KEPT_CONFLICTS
                            + " AND settled_at > UTC_TIMESTAMP() - INTERVAL 1 DAY");
            return Integer.parseInt(Queries.value(connection, "SELECT ROW_COUNT()"));
        }
    }

    private static long count(Connection connection, String rows) throws SQLException {
        return Long.parseLong(Queries.value(connection, "SELECT COUNT(*) FROM _bdr." + rows));
    }
}
