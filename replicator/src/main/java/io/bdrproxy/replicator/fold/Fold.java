package io.bdrproxy.replicator.fold;

import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.TableFilter;
import io.bdrproxy.replicator.binlog.Body;
import io.bdrproxy.replicator.binlog.Event;
import io.bdrproxy.replicator.binlog.Group;
import io.bdrproxy.replicator.binlog.Keep;
import io.bdrproxy.replicator.binlog.LoggedStatement;
import io.bdrproxy.replicator.binlog.Rows;
import io.bdrproxy.replicator.ddl.Logged;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns a site's transactions into steps. It takes no account of any link's filter or settings, since the site's own
 * readers and every other site's must agree on each version.
 */
public final class Fold implements AutoCloseable {
    private static final Content NOTHING = new Content.Nothing();
    private static final String OPENS_TRANSACTION = " START TRANSACTION";
    private static final TableFilter USERS_TABLES = TableFilter.of(List.of(), List.of());

    private record Prepared(Body body, SiteState before) {}

    private final String site;
    private final Bookkeeping bookkeeping;

    /** The oldest first. */
    private final Map<String, Prepared> prepared = new LinkedHashMap<>();

    private SiteState state;

    public Fold(String site, SiteState start) {
        this.site = site;
        this.bookkeeping = new Bookkeeping(site);
        this.state = start;
    }

    /** The rows that a fold needs, and the site's own writes to these tables. */
    public static Keep keeping(TableFilter filter) {
        return (first, table) ->
                Bookkeeping.isFolded(table) || (!first.equals(Bookkeeping.LINK) && filter.carriesRows(table));
    }

    public SiteState state() {
        return state;
    }

    /** Takes over the group's body. */
    public Step accept(Group group) {
        SiteState before = state;
        state = state.passing(group.gtid());
        Content content = isImported(group) ? drop(group.body()) : end(group, before);
        SiteState resume =
                prepared.isEmpty() ? state : prepared.values().iterator().next().before();
        return new Step(group.gtid(), group.committedMicros(), content, before, state, resume);
    }

    private boolean isImported(Group group) {
        SiteState.Imported imported = state.imported();
        return imported != null
                && group.serverId() == imported.serverId()
                && group.committedMicros() <= imported.untilMicros();
    }

    private Content end(Group group, SiteState before) {
        return switch (group.ending()) {
            case COMMIT -> read(group.body(), group.committedMicros());
            case XA_PREPARE -> {
                prepared.put(group.xid(), new Prepared(group.body(), before));
                yield NOTHING;
            }
            case XA_ROLLBACK -> {
                Prepared half = prepared.remove(group.xid());
                yield half == null ? NOTHING : drop(half.body());
            }
            case XA_COMMIT -> commitPrepared(group);
        };
    }

    /** It always moves the clock, since a reader that starts between the two halves cannot know what was written. */
    private Content commitPrepared(Group group) {
        Prepared half = prepared.remove(group.xid());
        long clock = state.clock();
        Content content = half == null
                ? new Content.Unreadable("it commits the XA transaction " + group.xid()
                        + ", which was prepared before the position at which the link was started, so its rows"
                        + " are not in the log that the link has read")
                : read(half.body(), group.committedMicros());
        if (state.clock() == clock) {
            state = state.writing(group.committedMicros());
        }
        return content;
    }

    private Content read(Body body, long committedMicros) {
        try {
            return classify(body, committedMicros);
        } catch (Stop unreadable) {
            body.close();
            return new Content.Unreadable(String.valueOf(unreadable.getMessage()));
        }
    }

    private Content classify(Body body, long committedMicros) throws Stop {
        boolean writes = false;
        boolean books = false;
        for (ObjectName table : body.tables()) {
            writes |= USERS_TABLES.carries(table);
            books |= Bookkeeping.isFolded(table);
        }
        if (!writes || books || body.hasStatements()) {
            for (Event event : body.events()) {
                switch (event) {
                    case Rows rows -> {
                        if (Bookkeeping.isFolded(rows.table().name())) {
                            state = bookkeeping.apply(rows, state);
                        }
                    }
                    case LoggedStatement statement -> {
                        Logged logged = Logged.of(statement);
                        if (logged.kind() == Logged.Kind.DDL) {
                            return definition(alone(statement), logged, committedMicros, writes ? body : release(body));
                        }
                        writes |= logged.kind() == Logged.Kind.WRITE;
                    }
                    case Event.Unknown unknown -> writes = true;
                }
            }
        }
        if (books && body.tables().getFirst().equals(Bookkeeping.LINK)) {
            return new Content.Relayed(body);
        }
        return writes ? new Content.Writes(tick(committedMicros), body) : drop(body);
    }

    private Content definition(LoggedStatement statement, Logged logged, long committedMicros, @Nullable Body rows) {
        OpenStamp stamp = state.stamps().stream()
                .filter(open -> open.covers(statement, logged))
                .findFirst()
                .orElse(null);
        Version version = stamp == null || stamp.origin().equals(site) ? tick(committedMicros) : relay(stamp);
        return new Content.Definition(version, statement, logged, stamp, rows);
    }

    /** MySQL ends the first half of a {@code CREATE TABLE ... SELECT} with words that only its own applier may send. */
    private static LoggedStatement alone(LoggedStatement statement) {
        Sql sql = statement.sql();
        return sql.tokens().at("CREATE", "TABLE") && sql.text().endsWith(OPENS_TRANSACTION)
                ? new LoggedStatement(
                        statement.schema(),
                        statement.threadId(),
                        statement.errorCode(),
                        sql.upTo(sql.end() - OPENS_TRANSACTION.length()),
                        statement.settings())
                : statement;
    }

    private Version tick(long committedMicros) {
        state = state.writing(committedMicros);
        return new Version(state.clock(), site);
    }

    private Version relay(OpenStamp stamp) {
        var version = new Version(stamp.originClock(), stamp.origin());
        state = state.defining(version);
        return version;
    }

    private static @Nullable Body release(Body body) {
        body.close();
        return null;
    }

    private static Content drop(Body body) {
        body.close();
        return NOTHING;
    }

    @Override
    public void close() {
        prepared.values().forEach(half -> half.body().close());
    }
}
