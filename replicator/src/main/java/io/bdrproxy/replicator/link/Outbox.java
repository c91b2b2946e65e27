package io.bdrproxy.replicator.link;

import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.cluster.service.ServiceLogin;
import io.bdrproxy.plugin.Origin;
import io.bdrproxy.plugin.RowChange;
import io.bdrproxy.plugin.RowsResult;
import io.bdrproxy.replicator.LinkSettings;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.checkpoint.Checkpoint;
import io.bdrproxy.replicator.checkpoint.Untold;
import io.bdrproxy.replicator.fold.Content;
import io.bdrproxy.replicator.fold.Step;
import io.bdrproxy.replicator.plugin.Plugins;
import io.bdrproxy.replicator.plugin.Views;
import io.bdrproxy.replicator.value.Change;
import io.bdrproxy.replicator.value.Decoded;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Tells a link's plugins what it has committed, while it applies the next batch. Until they have heard, each checkpoint
 * says where to read it again.
 */
final class Outbox implements AutoCloseable {
    private static final int RESULT_ROWS = 5000;
    private static final long RESULT_BYTES = 4 << 20;

    private record Parcel(Untold untold, Future<Boolean> told) {}

    private final Plugins plugins;
    private final ServiceLogin login;
    private final Plugins.Meanwhile meanwhile;
    private final Deque<Parcel> parcels = new ArrayDeque<>();

    // These belong to the plugins' thread.
    private final Triage triage;
    private final Views views;
    private List<RowChange> changes = new ArrayList<>();
    private long bytes;

    /** After one parcel has failed, no later one may be told. */
    private volatile boolean ended;

    Outbox(Plugins plugins, LinkSettings settings, ServiceLogin login, Plugins.Meanwhile meanwhile) {
        this.plugins = plugins;
        this.login = login;
        this.meanwhile = meanwhile;
        this.triage = new Triage(settings);
        this.views = new Views(settings.site());
    }

    /** What a checkpoint must say of the transactions that follow this one; null if the link has no plugin. */
    @Nullable
    Untold untoldAfter(Checkpoint checkpoint, Map<String, Untold.Outcome> exceptions) {
        return plugins.isEmpty() ? null : Untold.after(checkpoint, exceptions);
    }

    /** All that is still on its way. */
    @Nullable
    Untold untold() {
        Untold all = null;
        for (Parcel parcel : parcels) {
            all = Untold.join(all, parcel.untold());
        }
        return all;
    }

    /** Takes over transactions that have been committed. */
    void send(List<Incoming> run, @Nullable Untold untold) {
        send(run, untold, () -> plugins.begin(null));
    }

    private void send(List<Incoming> run, @Nullable Untold untold, Runnable first) {
        Runnable release = () -> run.forEach(incoming -> incoming.step().close());
        if (untold == null) {
            release.run();
            return;
        }
        parcels.add(new Parcel(untold, plugins.submit(() -> {
            try {
                first.run();
                return tell(run, untold);
            } catch (Stop | RuntimeException | Error failure) {
                ended = true;
                throw failure;
            } finally {
                release.run();
            }
        })));
    }

    /** Waits until at most so many parcels are on their way, and throws if one has failed. */
    void awaitAtMost(int most) throws SQLException, Stop {
        while (parcels.size() > most
                || (!parcels.isEmpty() && parcels.getFirst().told().isDone())) {
            plugins.await(parcels.getFirst().told(), meanwhile);
            parcels.remove();
        }
        plugins.requireNoneHung();
    }

    private boolean tell(List<Incoming> run, Untold untold) throws Stop {
        for (Incoming incoming : run) {
            Step step = incoming.step();
            Untold.Outcome outcome = untold.exceptions().isEmpty()
                    ? Untold.Outcome.APPLIED
                    : untold.exceptions().getOrDefault(step.gtid().toString(), Untold.Outcome.APPLIED);
            List<String> replacedBy = outcome.replacedBy();
            if (ended || incoming.task() instanceof Incoming.Pass || List.of().equals(replacedBy)) {
                continue;
            }
            if (step.content() instanceof Content.Definition definition) {
                flush();
                List<String> instead = replacedBy == null ? List.of() : replacedBy;
                plugins.tell(
                        login,
                        List.of(step),
                        unheard -> (plugin, target) -> plugin.onDdl(
                                views.ddl(step, definition.statement(), instead, Optional.empty(), target)));
            }
            if (replacedBy == null || incoming.task() instanceof Incoming.Define) {
                add(incoming, outcome.changesLeftOut());
            }
        }
        flush();
        return true;
    }

    private void add(Incoming incoming, BitSet leftOut) throws Stop {
        Origin origin = views.origin(incoming.step());
        Triage.Events events = triage.events(incoming);
        int index = 0;
        for (Decoded event = events.next(); event != null && !ended; event = events.next()) {
            for (Change change : event.changes()) {
                var applied = leftOut.isEmpty()
                        ? change
                        : new Change(
                                leftOut.get(index * 2) ? null : change.before(),
                                leftOut.get(index * 2 + 1) ? null : change.after());
                if (applied.before() != null || applied.after() != null) {
                    changes.add(views.change(origin, index, event.layout(), applied));
                }
                index++;
            }
            bytes += event.bytes();
            if (changes.size() >= RESULT_ROWS || bytes >= RESULT_BYTES) {
                flush();
            }
        }
    }

    private void flush() throws Stop {
        List<RowChange> result = Collections.unmodifiableList(changes);
        changes = new ArrayList<>();
        bytes = 0;
        if (!result.isEmpty() && !ended) {
            plugins.tell(
                    login,
                    result,
                    unheard -> (plugin, target) -> plugin.onRows(new RowsResult(unheard, Optional.empty(), target)));
        }
    }

    /** Tells again what a checkpoint left untold, before anything more is applied. */
    void retell(Feed feed, Untold untold, GtidPosition end) throws SQLException, Stop {
        send(List.of(), untold, () -> plugins.begin(List.of(untold, end)));
        for (boolean done = untold.told().containsAll(end); !done; meanwhile.run()) {
            List<Incoming> run = new ArrayList<>();
            for (Incoming incoming : feed.take(Duration.ofMillis(100))) {
                if (done) {
                    incoming.step().close();
                } else {
                    run.add(incoming);
                    done = incoming.step().after().position().equals(end)
                            || !end.containsAll(incoming.step().after().position());
                }
            }
            send(run, untold, () -> {});
            awaitAtMost(0);
        }
        awaitAtMost(0);
    }

    @Override
    public void close() {
        ended = true;
    }
}
