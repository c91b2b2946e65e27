package io.bdrproxy.it.links;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.admin.sandbox.ServerOptions;
import io.bdrproxy.cluster.link.LinkHistory;
import io.bdrproxy.it.harness.Costly;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.Driver;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.Queries;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;

/** What a site keeps about links, where no link runs. */
@Costly(ServerKind.MARIADB)
class LinkRecordsIT {
    @EachKind
    void ordersStandAndHistoryIsBounded(ServerKind kind) throws SQLException {
        try (Database database = Database.start(kind, ServerOptions.DEFAULT);
                Proxy proxy = Proxy.on(database).start();
                Connection admin = proxy.root().connect();
                Connection direct = database.root().connect()) {
            assertThat(Queries.rows(admin, "ADMIN SHOW BDR LINKS")).isEmpty();
            assertThat(Queries.rows(admin, "ADMIN SHOW BDR CONFLICTS")).isEmpty();
            assertThat(Queries.failure(admin, "ADMIN PAUSE BDR LINK west").getMessage())
                    .contains("no link from west");

            anOrderWaitsForItsLink(proxy, admin, direct);
            conflictsAreShownWithinBounds(admin, direct);
            aRemovedSitesCopiedRowsGo(admin, direct);
            oldHistoryGoes(proxy, direct);
        }
    }

    private static void anOrderWaitsForItsLink(Proxy proxy, Connection admin, Connection direct) throws SQLException {
        Queries.execute(admin, "ADMIN START BDR LINK us-west-1 AT ' 0-1-5 '");
        assertThat(Queries.rows(direct, "SELECT order_kind, order_text FROM _bdr.link"))
                .containsExactly(List.of("start", "0-1-5"));
        List<String> shown = Arrays.asList("us-west-1", "disconnected", null, "", "No process runs this link.", "");
        assertThat(Queries.rows(admin, "ADMIN SHOW BDR LINKS")).containsExactly(shown);
        for (Driver driver : Driver.values()) {
            try (Connection connection = proxy.root().connect(driver, "useServerPrepStmts=true");
                    PreparedStatement show = connection.prepareStatement("ADMIN SHOW BDR LINKS")) {
                show.execute();
                assertThat(Queries.rows(show.getResultSet())).containsExactly(shown);
            }
        }

        Queries.execute(direct, "UPDATE _bdr.link SET state = 'stopped', stopped_at = '0-1-6', order_kind = ''");
        Queries.execute(
                admin,
                "ADMIN PAUSE BDR LINK us-west-1",
                "ADMIN SKIP BDR LINK us-west-1",
                "ADMIN RESUME BDR LINK us-west-1");
        assertThat(Queries.rows(direct, "SELECT order_kind, order_gtid FROM _bdr.link WHERE NOT paused"))
                .containsExactly(List.of("skip", "0-1-6"));
    }

    private static void conflictsAreShownWithinBounds(Connection admin, Connection direct) throws SQLException {
        for (String losingRow : List.of("REPEAT('a', 3000000)", "NULL", "REPEAT('b', 3000000)", "'é'")) {
            addConflicts(direct, "east", 1, 0, losingRow);
        }
        List<String> shown = Queries.rows(admin, "ADMIN SHOW BDR CONFLICTS").stream()
                .map(row -> row.get(5))
                .toList();
        assertThat(shown.subList(0, 3)).containsExactly("é", "b".repeat(3_000_000), null);
        assertThat(shown.get(3)).startsWith("3000000 bytes: SELECT");
        assertThat(Queries.value(admin, shown.get(3).split(": ", 2)[1])).isEqualTo("a".repeat(3_000_000));
        Queries.execute(direct, "DELETE FROM _bdr.conflict");
    }

    private static void aRemovedSitesCopiedRowsGo(Connection admin, Connection direct) throws SQLException {
        Queries.execute(
                direct,
                "INSERT INTO _bdr.site VALUES ('north', 'primary', 1)",
                "INSERT INTO _bdr.link (site, source) VALUES ('north', 'east')");
        addConflicts(direct, "north", 1200, 0, "NULL");
        Queries.execute(admin, "ADMIN REMOVE BDR SITE north", "ADMIN REMOVE BDR SITE north");
        assertThat(Queries.column(direct, "SELECT name FROM _bdr.site")).containsExactly("east");
        assertThat(Queries.value(direct, "SELECT COUNT(*) FROM _bdr.conflict")).isEqualTo("0");
        assertThat(Queries.column(
                        direct,
                        "SELECT CONCAT(site, '<', source, IF(removed, ' removed', '')) FROM _bdr.link ORDER BY 1"))
                .containsExactly("east<north removed", "east<us-west-1");
    }

    private static void oldHistoryGoes(Proxy proxy, Connection direct) throws SQLException {
        String ages = "SELECT CONCAT(COUNT(*), ' of ', TIMESTAMPDIFF(DAY, MIN(settled_at), UTC_TIMESTAMP(6)), ' days')"
                + " FROM _bdr.conflict GROUP BY settled_at ORDER BY settled_at";
        for (int part = 0; part < 7; part++) {
            addConflicts(direct, "east", 1600, 91, "NULL");
        }
        addConflicts(direct, "east", 300, 89, "NULL");
        // A process prunes when it starts, and goes on while more is due than one look deletes.
        proxy.restart();
        await().untilAsserted(() -> assertThat(Queries.column(direct, ages)).containsExactly("300 of 89 days"));

        var history = new LinkHistory(1000);
        addConflicts(direct, "east", 900, 6, "NULL");
        history.prune(direct, "east");
        assertThat(Queries.column(direct, ages)).containsExactly("100 of 89 days", "900 of 6 days");
        addConflicts(direct, "east", 500, 0, "NULL");
        history.prune(direct, "east");
        assertThat(Queries.column(direct, ages)).containsExactly("900 of 6 days", "500 of 0 days");

        String deletes = "SHOW SESSION STATUS LIKE 'Com_delete'";
        List<List<String>> before = Queries.rows(direct, deletes);
        history.prune(direct, "east");
        assertThat(Queries.rows(direct, deletes)).isEqualTo(before);
    }

    private static void addConflicts(Connection direct, String site, int count, int daysOld, String losingRow)
            throws SQLException {
        Queries.execute(direct, """
                INSERT INTO _bdr.conflict (site, source, gtid, table_schema, table_name, row_key, kind, winner, loser,
                  losing_row, settled_at)
                WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 40)
                SELECT '%s', 'west', '', 's', 't', '', '', '', '', %s, UTC_TIMESTAMP(6) - INTERVAL %d DAY
                FROM n, n AS m LIMIT %d""".formatted(site, losingRow, daysOld, count));
    }
}
