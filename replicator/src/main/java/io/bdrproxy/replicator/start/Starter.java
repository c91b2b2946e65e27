package io.bdrproxy.replicator.start;

import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.cluster.link.LinkRow;
import io.bdrproxy.cluster.link.LinkState;
import io.bdrproxy.cluster.link.Order;
import io.bdrproxy.cluster.server.Server;
import io.bdrproxy.cluster.site.SiteSchema;
import io.bdrproxy.replicator.LinkSettings;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.apply.Target;
import io.bdrproxy.replicator.binlog.Group;
import io.bdrproxy.replicator.checkpoint.Checkpoint;
import io.bdrproxy.replicator.checkpoint.OwnRow;
import io.bdrproxy.replicator.conflict.VersionList;
import io.bdrproxy.replicator.conflict.VersionReader;
import io.bdrproxy.replicator.fold.Fold;
import io.bdrproxy.replicator.fold.Progress;
import io.bdrproxy.replicator.fold.SiteState;
import io.bdrproxy.replicator.fold.Step;
import io.bdrproxy.replicator.preflight.Preflight;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives a new link its first checkpoint. */
public final class Starter {
    /** How long after a link has started by itself the link back may still start from the same moment. */
    private static final Duration FOUNDING_LASTS = Duration.ofMinutes(10);

    private static final int LIST_BYTES = 1 << 20;

    private final Target target;
    private final Source source;
    private final LinkSettings settings;
    private final Path scratch;
    private final InstantSource clock;
    private final StartPosition positions;

    public Starter(Target target, Source source, LinkSettings settings, Path scratch, InstantSource clock) {
        this.target = target;
        this.source = source;
        this.settings = settings;
        this.scratch = scratch;
        this.clock = clock;
        this.positions = new StartPosition(target, source, settings.tables(), scratch);
    }

    /** Starts where the operator says, and clears the order. */
    public void startAt(Order order) throws SQLException, Stop {
        begin(positions.of(order.text()), imported(), null, order);
    }

    /** Starts only if that loses nothing. */
    public void startIfEmpty() throws SQLException, Stop {
        // Positions first: whatever is written after them is in the logs.
        GtidPosition own = GtidPosition.logged(here());
        GtidPosition position = GtidPosition.logged(source.connection());
        Optional<GtidPosition> founded = founded();
        if (founded.isPresent()) {
            begin(founded.get(), null, null, null);
            return;
        }
        Optional<String> obstacle = Preflight.whyNotEmpty(here(), source.connection(), settings.tables());
        if (obstacle.isPresent()) {
            throw new Stop("The link has no position, and cannot choose one: " + obstacle.get()
                    + ". Run ADMIN START BDR LINK "
                    + source.site() + " AT '<gtids>', with the GTIDs of " + source.site()
                    + " that this site's data already holds"
                    + positions
                            .copied()
                            .map(copy -> "; if it is a copy of " + copy.site() + ", they are '" + copy.position() + "'")
                            .orElse("")
                    + ".");
        }
        begin(position, null, new Checkpoint.Founding(own, clock.instant().getEpochSecond()), null);
    }

    /** A site is ready once its own link has started, and may be written to a moment before the link back looks. */
    private Optional<GtidPosition> founded() throws SQLException {
        long oldest = clock.instant().minus(FOUNDING_LASTS).getEpochSecond();
        return source.links().stream()
                .filter(row -> row.positioned() && row.source().equals(target.site()))
                .flatMap(row -> Stream.ofNullable(Checkpoint.of(row).local().founding()))
                .filter(founding -> founding.epochSecond() > oldest)
                .map(Checkpoint.Founding::position)
                .findFirst();
    }

    private SiteState.@Nullable Imported imported() throws SQLException {
        var own = new Server(here());
        var other = new Server(source.connection());
        if (!own.isMariaDb()
                || !other.isMariaDb()
                || own.identity().equals(other.identity())
                || !Preflight.holdsWritesOf(source.connection(), here())) {
            return null;
        }
        long now = Long.parseLong(own.column("SELECT UNIX_TIMESTAMP()").getFirst());
        return new SiteState.Imported(Long.parseLong(own.identity()), TimeUnit.SECONDS.toMicros(now));
    }

    private void begin(
            GtidPosition position,
            SiteState.@Nullable Imported imported,
            Checkpoint.@Nullable Founding founding,
            @Nullable Order order)
            throws SQLException, Stop {
        List<LinkRow> links =
                source.links().stream().filter(LinkRow::positioned).toList();
        List<LinkRow> then = Lookahead.rowsAt(position, links, target, source, scratch).stream()
                .filter(Lookahead.Past::started)
                .map(Lookahead.Past::row)
                .toList();
        var local = new Checkpoint.Local(ownAnchor(), 0, List.of(), founding);
        String role = settings.shipsAllDdl() ? "" : SiteSchema.role(source.connection(), source.site());
        OwnRow row = target.row();
        row.beginFirst();
        SiteState state = SiteState.at(position);
        SiteState resume = null;
        for (LinkRow link : then) {
            state = state.having(link.source(), Progress.of(link));
        }
        SiteState anchor = oldest(then.stream())
                .filter(known -> position.containsAll(known.position()))
                .orElse(null);
        Step last = anchor == null ? null : replay(anchor, position);
        if (last != null) {
            state = last.after();
            resume = last.resume().position().equals(state.position()) ? null : last.resume();
        } else if (anchor != null) {
            state = anchor;
        }
        state = state.withRole(role).withImported(imported);
        row.writeFirst(new Checkpoint(state, resume, state.clock(), null, local, null, null));
        row.queueReport(LinkState.RUNNING, "", "", order);
        row.commit();
    }

    /**
     * Reads from a state on which the source's other readers agree up to the start, so that this one counts the same
     * clock. If this site is a copy of the source, it also learns the versions of the copied rows that third sites had
     * not seen.
     */
    private @Nullable Step replay(SiteState anchor, GtidPosition position) throws SQLException, Stop {
        boolean copy = SiteSchema.sites(here()).contains(source.site());
        var reader = new VersionReader(target.pipe(), target.serviceUser());
        var versions = new VersionList();
        Step last = null;
        try (var fold = new Fold(source.site(), anchor);
                var log = new Rereading(
                        target, source, anchor.position(), scratch, VersionReader.keeping(settings.tables()))) {
            while (!fold.state().position().containsAll(position)) {
                Group group = log.next();
                if (group != null) {
                    if (!position.contains(group.gtid())) {
                        group.body().close();
                        throw StartPosition.gap(group.gtid().toString(), source);
                    }
                    try (Step step = fold.accept(group)) {
                        last = step;
                        if (copy) {
                            reader.read(step.content(), (key, version, inserts) -> {
                                versions.accept(key, version, inserts);
                                if (versions.size() >= LIST_BYTES) {
                                    target.row().log(versions);
                                }
                            });
                        }
                    }
                }
            }
        }
        target.row().log(versions);
        return last;
    }

    /** A site's readers of its own log all descend from one state. */
    private SiteState ownAnchor() throws SQLException {
        Optional<SiteState> shared = oldest(target.row().siblings().stream().filter(LinkRow::positioned));
        return shared.isPresent() ? shared.get() : SiteState.at(GtidPosition.logged(here()));
    }

    private static Optional<SiteState> oldest(Stream<LinkRow> links) {
        return links.map(link -> Checkpoint.of(link).local().anchor())
                .reduce((one, other) -> other.position().containsAll(one.position()) ? one : other);
    }

    private Connection here() {
        return target.pipe().connection();
    }
}
