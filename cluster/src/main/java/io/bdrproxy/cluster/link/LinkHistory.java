package io.bdrproxy.cluster.link;

import io.bdrproxy.cluster.service.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * Bounds {@code _bdr.conflict} and {@code _bdr.intervention}. Losing rows are users' data, and a storm of conflicts is
 * when they are needed most, so no count removes a recent one.
 */
public record LinkHistory(int keptRows) {
    public static final LinkHistory USUAL = new LinkHistory(100_000);

    private static final int ALWAYS_KEPT_DAYS = 7;
    private static final int NEVER_KEPT_DAYS = 90;

    private static final int ROWS_AT_A_TIME = 200;
    private static final int MOST_ROUNDS = 50;

    private record Aged(long id, long days) {}

    /**
     * Deletes some of the oldest rows, a few at a time. It writes nothing if none is due.
     *
     * @return whether more may be due, which no other process is seen to be deleting
     */
    public boolean prune(Connection connection, String site) throws SQLException {
        boolean conflicts = prune(connection, site, "_bdr.conflict", "settled_at");
        boolean interventions = prune(connection, site, "_bdr.intervention", "done_at");
        return conflicts || interventions;
    }

    private boolean prune(Connection connection, String site, String table, String time) throws SQLException {
        String oldest = "SELECT id, TIMESTAMPDIFF(DAY, " + time + ", UTC_TIMESTAMP(6)) FROM " + table
                + " WHERE site = ? ORDER BY id LIMIT " + ROWS_AT_A_TIME;
        long newestSurplus = -1;
        for (int round = 0; round < MOST_ROUNDS; round++) {
            List<Aged> rows = Queries.list(connection, oldest, row -> new Aged(row.getLong(1), row.getLong(2)), site);
            rows.removeIf(row -> row.days() < ALWAYS_KEPT_DAYS);
            if (newestSurplus < 0 && !rows.isEmpty()) {
                newestSurplus = newestSurplus(connection, site, table);
            }
            List<String> due = new ArrayList<>();
            for (Aged row : rows) {
                if (row.days() >= NEVER_KEPT_DAYS || row.id() <= newestSurplus) {
                    due.add(Long.toString(row.id()));
                }
            }
            String delete = "DELETE FROM " + table + " WHERE site = ? AND id IN (" + String.join(", ", due) + ")";
            if (due.isEmpty() || Queries.update(connection, delete, site) < due.size()) {
                return false;
            }
        }
        return true;
    }

    /** 0 if there are no more rows than are kept. */
    private long newestSurplus(Connection connection, String site, String table) throws SQLException {
        String query = "SELECT id FROM " + table
                + " FORCE INDEX (by_id) WHERE site = ? ORDER BY id DESC LIMIT 1 OFFSET " + keptRows;
        return Queries.list(connection, query, row -> row.getLong(1), site).stream()
                .findFirst()
                .orElse(0L);
    }
}
