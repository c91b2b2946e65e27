package io.bdrproxy.replicator.apply;

import io.bdrproxy.cluster.gtid.Gtid;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.LinkSettings;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.binlog.Offset;
import io.bdrproxy.replicator.conflict.LocalReader;
import io.bdrproxy.replicator.conflict.Overrules;
import io.bdrproxy.replicator.conflict.VersionList;
import io.bdrproxy.replicator.conflict.VersionMap;
import io.bdrproxy.replicator.fold.Step;
import io.bdrproxy.replicator.fold.Version;
import io.bdrproxy.replicator.table.Keys;
import io.bdrproxy.replicator.table.Redefined;
import io.bdrproxy.replicator.table.Table;
import io.bdrproxy.replicator.value.Change;
import io.bdrproxy.replicator.value.Decoded;
import io.bdrproxy.replicator.value.Row;
import io.bdrproxy.replicator.write.RowWriter;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Applies rows inside the target's open transaction, a chunk at a time. A chunk's keys are locked, then the target's own
 * log is read up to the present, and only then is anything decided: so no local write to them can be unknown.
 */
public final class RowApplier implements AutoCloseable {
    private static final int CHUNK_ROWS = 5000;
    private static final long CHUNK_BYTES = 4 << 20;

    /** Clients may be waiting for the locks meanwhile. */
    private static final Duration READER_WAIT = Duration.ofSeconds(5);

    private static final int LOCK_WAIT_TIMEOUT = 1205;

    /** What a transaction has done, and the images that it has not applied: two bits for each change, before and after. */
    public record Tally(long rows, long conflicts, Map<Gtid, BitSet> leftOut) {}

    private final Target target;
    private final LinkSettings settings;
    private final LocalReader reader;
    private final Destinations destinations;
    private final Keys keys;
    private final RowWriter writer;
    private final VersionMap won;
    private final Overrules overrules;
    private final Set<ObjectName> cascadedInto = new HashSet<>();
    private final Set<Table> cascading = new HashSet<>();
    private List<Item> chunk = new ArrayList<>();
    private Map<Gtid, BitSet> leftOut = new HashMap<>();
    private boolean hopeful;
    private long chunkBytes;
    private long rows;
    private long conflicts;

    public RowApplier(Target target, LinkSettings settings, LocalReader reader, Path scratch)
            throws SQLException, Stop {
        this.target = target;
        this.settings = settings;
        this.reader = reader;
        this.destinations = new Destinations(target, reader.writes(), this::awaitReader);
        this.keys = new Keys(target.pipe());
        this.writer = new RowWriter(target.pipe(), target.serviceUser());
        this.won = new VersionMap(scratch);
        this.overrules = new Overrules(target.pipe().connection(), target.site(), settings.site());
        target.pipe().connection().rollback();
    }

    /** It may be {@linkplain RowWriter#preferSpeed fast} only if a failure will be tried again without. */
    public void begin(boolean fast) {
        writer.preferSpeed(fast);
        hopeful = fast;
        destinations.refresh();
        won.close();
        take();
        rows = 0;
        conflicts = 0;
        leftOut = new HashMap<>();
    }

    /** A failure that names no transaction may come from an earlier one. */
    public void add(Step step, Version version, int firstIndex, Decoded event) throws SQLException, Stop, Halt {
        long bytes = event.bytes() / Math.max(1, event.changes().size());
        int index = firstIndex;
        for (Change logged : event.changes()) {
            add(step, version, index++, event, logged);
            chunkBytes += bytes;
            if (chunk.size() >= CHUNK_ROWS || chunkBytes >= CHUNK_BYTES) {
                flush();
            }
        }
    }

    private void add(Step step, Version version, int index, Decoded event, Change logged)
            throws SQLException, Stop, Halt {
        // Rows that were read before a cascade would be stale after it.
        if (!cascadedInto.isEmpty() && cascadedInto.contains(event.layout().name())) {
            flush();
        }
        Item item;
        try {
            Destinations.Destination to = destinations.of(event.layout()).orElse(null);
            if (to == null) {
                if (settings.shipsAllDdl()) {
                    Sequences.advance(target.pipe(), event.layout(), logged);
                }
                leaveOut(step, index, Resolver.Applied.NONE);
                return;
            }
            item = new Item(
                    step,
                    version,
                    index,
                    event,
                    logged,
                    to.table(),
                    to.mapping().map(logged));
        } catch (Stop unfit) {
            throw new Halt(step.gtid(), String.valueOf(unfit.getMessage()));
        }
        chunk.add(item);
        if (item.mayCascade() && cascading.add(item.table())) {
            cascadedInto.addAll(destinations.descendants(item.table()));
        }
    }

    /** Queues all that is left. */
    public Tally finish() throws SQLException, Stop, Halt {
        flush();
        return new Tally(rows, conflicts, leftOut);
    }

    private void leaveOut(Step step, int index, Resolver.Applied applied) {
        BitSet images = leftOut.computeIfAbsent(step.gtid(), absent -> new BitSet());
        images.set(index * 2, !applied.before());
        images.set(index * 2 + 1, !applied.after());
    }

    private void flush() throws SQLException, Stop, Halt {
        while (!chunk.isEmpty()) {
            List<Item> items = take();
            var locked = new LockedRows(items, keys, writer, target.pipe());
            awaitReader();
            if (destinations.refresh()) {
                // The locks now keep these tables as they are.
                for (Item item : items) {
                    add(item.step(), item.version(), item.index(), item.event(), item.logged());
                }
            } else {
                locked.fill();
                write(items, locked);
            }
        }
    }

    private void write(List<Item> items, LockedRows locked) throws SQLException, Stop, Halt {
        var versions = new VersionList();
        var plan = new Plan(hopeful);
        var resolver = new Resolver(settings, reader.writes(), won, versions, plan);
        var parents = new ReplacedParents(items, destinations, keys, writer, reader.writes());
        for (int i = 0; i < items.size(); i++) {
            Item item = items.get(i);
            Resolver.Applied applied = isOverruled(item, locked.before(i), locked.after(i))
                    ? Resolver.Applied.NONE
                    : resolver.resolve(item, locked.before(i), locked.after(i));
            if (applied.after()) {
                parents.requireNone(i);
            }
            if (!applied.equals(Resolver.Applied.ALL)) {
                leaveOut(item.step(), item.index(), applied);
            }
        }
        plan.writeTo(writer);
        target.row().log(versions);
        Conflict.record(resolver.conflicts(), target, settings.site());
        rows += items.size();
        conflicts += resolver.conflicts().size();
    }

    private boolean isOverruled(Item item, @Nullable Slot from, @Nullable Slot to) {
        Slot slot = from == null ? to : from;
        return slot != null
                && (to == null || to.equals(slot))
                && overrules.covers(slot.key, item.step().gtid());
    }

    /** The log's end comes from the file, since MySQL frees a transaction's locks before it counts its GTID. */
    private void awaitReader() throws SQLException, Stop {
        List<Row> status = new ArrayList<>();
        target.pipe().add(Offset.query(target.pipe().server()), status::addAll);
        target.pipe().flush();
        Row end = status.getFirst();
        if (!reader.await(Offset.of(end.text(0), Long.parseLong(end.text(1))), READER_WAIT)) {
            throw new SQLException("the reader of this site's own binlog is behind", "HY000", LOCK_WAIT_TIMEOUT);
        }
    }

    private List<Item> take() {
        List<Item> items = chunk;
        chunk = new ArrayList<>();
        chunkBytes = 0;
        cascadedInto.clear();
        cascading.clear();
        return items;
    }

    /** After a rollback. */
    public void forgetSession() {
        writer.forget();
    }

    /** After a failure that a changed table could explain, or a statement that was not its own. */
    public void forget(Redefined redefined) {
        writer.forget();
        destinations.forget(redefined);
    }

    @Override
    public void close() {
        won.close();
    }
}
