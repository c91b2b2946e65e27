package io.bdrproxy.it.harness;

import java.util.List;

/** A row of {@code ADMIN SHOW BDR LINKS}. {@code lag} is null while it is not known. */
public record ShownLink(String source, String state, Double lag, String position, String error, String stoppedAt) {
    public static ShownLink of(List<String> row) {
        Double lag = row.get(2) == null ? null : Double.valueOf(row.get(2));
        return new ShownLink(row.get(0), row.get(1), lag, row.get(3), row.get(4), row.get(5));
    }
}
