package io.bdrproxy.replicator.fold;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.bdrproxy.cluster.coordinate.Hold;
import io.bdrproxy.cluster.link.LinkRow;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.binlog.Body;
import io.bdrproxy.replicator.binlog.Event;
import io.bdrproxy.replicator.binlog.Rows;
import io.bdrproxy.replicator.value.Change;
import io.bdrproxy.replicator.value.Decoded;
import io.bdrproxy.replicator.value.Decoder;
import io.bdrproxy.replicator.value.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a site's own rows of {@code _bdr} from its log. */
public final class Bookkeeping {
    public static final ObjectName LINK = new ObjectName("_bdr", "link");
    public static final ObjectName VERSIONS = new ObjectName("_bdr", "link_version");
    private static final ObjectName SITE = new ObjectName("_bdr", "site");
    private static final ObjectName HOLD = new ObjectName("_bdr", "hold");
    private static final ObjectName STAMP = new ObjectName("_bdr", "stamp");

    private final String site;
    private final Decoder decoder = new Decoder();

    public Bookkeeping(String site) {
        this.site = site;
    }

    /** Whether a fold needs the table's rows. */
    public static boolean isFolded(ObjectName table) {
        return table.equals(LINK) || table.equals(SITE) || table.equals(STAMP) || table.equals(HOLD);
    }

    /** Every image of the site's link rows in that transaction, in order. */
    public List<LinkRow> linkRows(Body body) throws Stop {
        List<LinkRow> found = new ArrayList<>();
        for (Event event : body.events()) {
            if (event instanceof Rows rows && rows.table().name().equals(LINK)) {
                Decoded decoded = decode(rows);
                decoded.changes().stream()
                        .flatMap(change -> Stream.of(change.before(), change.after()))
                        .filter(Objects::nonNull)
                        .map(row -> LinkRow.of(columns(decoded, row)))
                        .filter(row -> row.site().equals(site))
                        .forEach(found::add);
            }
        }
        return found;
    }

    SiteState apply(Rows rows, SiteState before) throws Stop {
        ObjectName table = rows.table().name();
        Decoded decoded = decode(rows);
        SiteState state = before;
        for (Change change : decoded.changes()) {
            Row after = change.after();
            Function<String, @Nullable String> column =
                    columns(decoded, after == null ? requireNonNull(change.before()) : after);
            if (!site.equals(column.apply(table.equals(SITE) ? "name" : "site"))) {
                continue;
            }
            if (table.equals(SITE)) {
                state = state.withRole(after == null ? "" : requireNonNull(column.apply("role")));
            } else if (table.equals(HOLD)) {
                state = state.withHold(
                        after == null
                                ? null
                                : new Hold.Seen(
                                        requireNonNull(column.apply("token")),
                                        Hold.Step.of(requireNonNull(column.apply("step"))),
                                        requireNonNull(column.apply("note"))));
            } else if (table.equals(LINK)) {
                LinkRow row = LinkRow.of(column);
                state = state.having(row.source(), after != null && row.positioned() ? Progress.of(row) : null);
            } else {
                OpenStamp stamp = OpenStamp.of(column);
                state = state.withStamp(stamp.id(), after != null && column.apply("closed_at") == null ? stamp : null);
            }
        }
        return state;
    }

    private Decoded decode(Rows rows) throws Stop {
        Decoded decoded = decoder.decode(rows);
        decoded.requireWhole();
        return decoded;
    }

    private static Function<String, @Nullable String> columns(Decoded decoded, Row row) {
        return name -> {
            byte[] value = row.get(decoded.layout().indexOf(name));
            return value == null ? null : new String(value, UTF_8);
        };
    }
}
