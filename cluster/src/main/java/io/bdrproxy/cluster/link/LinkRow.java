package io.bdrproxy.cluster.link;

import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.cluster.site.SiteSchema;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code _bdr.link}: one link into one site.
 *
 * @param serial goes up with each checkpoint, and with whatever else must fence the running link
 * @param incarnation new each time that the link is given a position; 0 while it has none
 * @param position the source's transactions that have been dealt with; null until the link has been given one
 * @param clock the source's clock at that position
 * @param applied the source's clock at the last transaction that changed something here
 * @param sourceRole the source's role at that position
 * @param checkpoint all else that the link needs to resume, which only a link reads
 * @param committedAt when the source committed the last transaction read, in microseconds
 * @param lagMicros how far behind the link was at its last checkpoint; 0 if nothing was waiting
 * @param state as the working copy last reported it, which holds only while a copy has {@link LinkTables#lockName}
 * @param error why it is not running, or which site it waits for
 * @param stoppedAt the GTID of the transaction that it cannot apply, if that is why it is stopped
 * @param removed the source has been given up for good: nothing waits for it, and nothing is kept for it
 */
public record LinkRow(
        String site,
        String source,
        long serial,
        long incarnation,
        @Nullable String position,
        long clock,
        long applied,
        String sourceRole,
        String checkpoint,
        long committedAt,
        long lagMicros,
        LinkState state,
        String error,
        String stoppedAt,
        boolean paused,
        boolean removed,
        Order order) {

    public static final List<String> COLUMNS = List.of(
            "site",
            "source",
            "serial",
            "incarnation",
            "position",
            "clock",
            "applied",
            "source_role",
            "checkpoint",
            "committed_at",
            "lag_micros",
            "state",
            "error",
            "stopped_at",
            "paused",
            "removed",
            "order_kind",
            "order_gtid",
            "order_text",
            "order_by");

    /** Wants a {@code WHERE}. */
    public static final String SELECT = "SELECT " + String.join(", ", COLUMNS) + " FROM _bdr.link";

    /** From the text of each column, whether a query or the binlog gave it. */
    public static LinkRow of(Function<String, @Nullable String> column) {
        UnaryOperator<String> text = name -> Objects.requireNonNullElse(column.apply(name), "");
        return new LinkRow(
                text.apply("site"),
                text.apply("source"),
                Long.parseLong(text.apply("serial")),
                Long.parseLong(text.apply("incarnation")),
                column.apply("position"),
                Long.parseLong(text.apply("clock")),
                Long.parseLong(text.apply("applied")),
                text.apply("source_role"),
                text.apply("checkpoint"),
                Long.parseLong(text.apply("committed_at")),
                Long.parseLong(text.apply("lag_micros")),
                LinkState.valueOf(text.apply("state").toUpperCase(Locale.ROOT)),
                text.apply("error"),
                text.apply("stopped_at"),
                !text.apply("paused").equals("0"),
                !text.apply("removed").equals("0"),
                new Order(
                        Order.Kind.of(text.apply("order_kind")),
                        text.apply("order_gtid"),
                        text.apply("order_text"),
                        text.apply("order_by")));
    }

    /** The links into a site, by the name of their source; none if it never had one. */
    public static List<LinkRow> all(Connection connection, String site) throws SQLException {
        try {
            return Queries.list(connection, SELECT + " WHERE site = ? ORDER BY source", LinkRow::read, site);
        } catch (SQLException failure) {
            if (SiteSchema.isMissing(failure)) {
                return List.of();
            }
            throw failure;
        }
    }

    /** From a row of {@link #SELECT}. */
    public static LinkRow read(ResultSet row) throws SQLException {
        Map<String, @Nullable String> values = new HashMap<>();
        for (String column : COLUMNS) {
            values.put(column, row.getString(column));
        }
        return of(values::get);
    }

    public boolean positioned() {
        return position != null;
    }
}
