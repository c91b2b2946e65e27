package io.bdrproxy.admin.sql;

import io.bdrproxy.cluster.link.ConflictRecord;
import io.bdrproxy.cluster.link.LinkReport;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of {@code ADMIN SHOW BDR LINKS} and {@code ADMIN SHOW BDR CONFLICTS}. */
final class LinkRows {
    static final List<String> LINK_COLUMNS = List.of("SOURCE", "STATE", "LAG", "POSITION", "ERROR", "STOPPED_AT");
    static final List<String> CONFLICT_COLUMNS =
            List.of("TABLE", "KEY", "KIND", "WINNER", "LOSER", "LOSING_ROW", "GTID", "TIME");

    private LinkRows() {}

    static List<@Nullable String> of(LinkReport link) {
        Duration lag = link.lag();
        return Arrays.<@Nullable String>asList(
                link.source(),
                link.state().label(),
                lag == null ? null : BigDecimal.valueOf(lag.toMillis(), 3).toPlainString(),
                link.position(),
                link.error(),
                link.stoppedAt());
    }

    static List<@Nullable String> of(ConflictRecord conflict) {
        return Arrays.<@Nullable String>asList(
                conflict.table(),
                conflict.key(),
                conflict.kind(),
                conflict.winner(),
                conflict.loser(),
                conflict.losingRow(),
                conflict.gtid(),
                BdrStatements.TIME.format(conflict.time()));
    }
}
