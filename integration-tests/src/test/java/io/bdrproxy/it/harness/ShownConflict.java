package io.bdrproxy.it.harness;

import java.util.List;

/** A row of {@code ADMIN SHOW BDR CONFLICTS}. {@code table} is {@code schema.table}. */
public record ShownConflict(
        String table, String key, String kind, String winner, String loser, String losingRow, String gtid) {
    static ShownConflict of(List<String> row) {
        return new ShownConflict(row.get(0), row.get(1), row.get(2), row.get(3), row.get(4), row.get(5), row.get(6));
    }
}
