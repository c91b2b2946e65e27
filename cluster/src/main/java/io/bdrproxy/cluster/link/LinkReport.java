package io.bdrproxy.cluster.link;

import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.cluster.site.Site;
import io.bdrproxy.cluster.site.SiteException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A link as any process of its site can see it.
 *
 * @param lag null while it is not known
 * @param position empty while it has none
 * @param sourceRole the label of the source's role, as far as the link has read
 * @param errorIsAboutTransaction if so, the error may quote its rows or its statement
 */
public record LinkReport(
        String source,
        LinkState state,
        @Nullable Duration lag,
        String position,
        String error,
        String stoppedAt,
        String sourceRole,
        boolean errorIsAboutTransaction) {

    /** The links into a site, without those from sites that have been removed. */
    public static List<LinkReport> all(Site site) throws SiteException {
        return site.use(connection -> all(connection, site.name()));
    }

    /** The same on any connection to that site. */
    public static List<LinkReport> all(Connection connection, String site) throws SQLException {
        List<LinkRow> rows = LinkRow.all(connection, site);
        long now = Queries.list(connection, "SELECT UNIX_TIMESTAMP(NOW(6)) * 1000000", row -> row.getLong(1))
                .getFirst();
        List<LinkReport> reports = new ArrayList<>();
        for (LinkRow row : rows) {
            if (!row.removed()) {
                reports.add(of(row, isRun(connection, site, row.source()), now));
            }
        }
        return reports;
    }

    /** Whether some process runs the link. */
    public static boolean isRun(Connection connection, String site, String source) throws SQLException {
        String lock = LinkTables.lockName(site, source);
        return Queries.list(connection, "SELECT IS_USED_LOCK(?) IS NOT NULL", row -> row.getBoolean(1), lock)
                .getFirst();
    }

    private static LinkReport of(LinkRow row, boolean isRun, long nowMicros) {
        LinkState reported = isRun ? row.state() : LinkState.DISCONNECTED;
        LinkState state = row.paused() ? LinkState.PAUSED : reported;
        String error = isRun
                ? row.error()
                : "No process runs this link." + (row.error().isEmpty() ? "" : " It last reported: " + row.error());
        return new LinkReport(
                row.source(),
                state,
                lag(row, state, nowMicros),
                Objects.requireNonNullElse(row.position(), ""),
                error,
                row.stoppedAt(),
                row.sourceRole(),
                !row.stoppedAt().isEmpty() || !row.order().gtid().isEmpty());
    }

    /** An idle link writes nothing, so the age of its last transaction says nothing while it runs. */
    private static @Nullable Duration lag(LinkRow row, LinkState state, long nowMicros) {
        if (state != LinkState.RUNNING && row.committedAt() == 0) {
            return null;
        }
        long micros = state == LinkState.RUNNING ? row.lagMicros() : nowMicros - row.committedAt();
        return Duration.of(Math.max(0, micros), ChronoUnit.MICROS);
    }
}
