package io.bdrproxy.replicator.link;

import io.bdrproxy.replicator.LinkSettings;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.binlog.Body;
import io.bdrproxy.replicator.binlog.Event;
import io.bdrproxy.replicator.binlog.LoggedStatement;
import io.bdrproxy.replicator.binlog.Rows;
import io.bdrproxy.replicator.ddl.Logged;
import io.bdrproxy.replicator.fold.Content;
import io.bdrproxy.replicator.fold.OpenStamp;
import io.bdrproxy.replicator.fold.Step;
import io.bdrproxy.replicator.value.Decoded;
import io.bdrproxy.replicator.value.Decoder;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides what a link does with each step, by its filter and the step's stamp. */
final class Triage {
    private static final long STEP_BYTES = 1024;

    /** As if it filled half the queue, which bounds the scratch files. */
    private static final long SPILLED_BYTES = Feed.QUEUE_BYTES / 2;

    private static final Incoming.Task PASS = new Incoming.Pass();

    /** Gives null after the last. */
    @FunctionalInterface
    interface Events {
        @Nullable
        Decoded next() throws Stop;
    }

    private final LinkSettings settings;
    private final Decoder decoder = new Decoder();

    Triage(LinkSettings settings) {
        this.settings = settings;
    }

    Incoming sort(Step step) {
        Incoming.Task task = switch (step.content()) {
            case Content.Nothing nothing -> PASS;
            case Content.Relayed relayed -> PASS;
            case Content.Unreadable(String reason) -> new Incoming.Refuse(reason);
            case Content.Definition definition -> sort(definition);
            case Content.Writes writes -> sort(writes);
        };
        if (!(task instanceof Incoming.Apply || task instanceof Incoming.Define)) {
            step.close();
        }
        return new Incoming(step, task, STEP_BYTES + weight(step, task));
    }

    private static long weight(Step step, Incoming.Task task) {
        if (task instanceof Incoming.Apply(Content.Writes writes, List<Decoded> events)) {
            long bytes = events == null ? SPILLED_BYTES : writes.body().bytes();
            for (Decoded event : events == null ? List.<Decoded>of() : events) {
                bytes += event.bytes();
            }
            return bytes;
        }
        return switch (step.content()) {
            case Content.Writes writes ->
                writes.body().spilled() ? 0 : writes.body().bytes();
            case Content.Relayed(Body body) -> body.spilled() ? 0 : body.bytes();
            case Content.Definition definition ->
                definition.statement().sql().end() + (definition.rows() == null ? 0 : SPILLED_BYTES);
            default -> 0;
        };
    }

    private Incoming.Task sort(Content.Writes writes) {
        if (writes.body().spilled()) {
            return new Incoming.Apply(writes, null);
        }
        List<Decoded> events = new ArrayList<>();
        try {
            for (Event event : writes.body().events()) {
                decode(event).ifPresent(events::add);
            }
        } catch (Stop unfit) {
            return new Incoming.Refuse(String.valueOf(unfit.getMessage()));
        }
        return events.isEmpty() ? PASS : new Incoming.Apply(writes, events);
    }

    /** The rows that the link carries of a transaction, decoded as they are asked for unless they are already. */
    Events events(Incoming incoming) {
        if (incoming.task() instanceof Incoming.Apply(Content.Writes writes, List<Decoded> ready)) {
            if (ready == null) {
                return events(writes.body().events().iterator(), true);
            }
            Iterator<Decoded> rest = ready.iterator();
            return () -> rest.hasNext() ? rest.next() : null;
        }
        Body rows =
                incoming.task() instanceof Incoming.Define(Content.Definition definition) ? definition.rows() : null;
        return rows == null ? () -> null : events(rows.events().iterator(), false);
    }

    private Events events(Iterator<Event> rest, boolean statements) {
        return () -> {
            while (rest.hasNext()) {
                Event event = rest.next();
                Optional<Decoded> decoded =
                        statements || !(event instanceof LoggedStatement) ? decode(event) : Optional.empty();
                if (decoded.isPresent()) {
                    return decoded.get();
                }
            }
            return null;
        };
    }

    /** Empty if the link does not carry it. */
    private Optional<Decoded> decode(Event event) throws Stop {
        switch (event) {
            case Rows rows -> {
                if (settings.tables().carriesRows(rows.table().name())) {
                    Decoded decoded = decoder.decode(rows);
                    decoded.requireWhole();
                    return Optional.of(decoded);
                }
            }
            case LoggedStatement statement -> {
                Logged logged = Logged.of(statement);
                if (logged.mayWrite(settings.tables())) {
                    throw new Stop("it was logged as a statement, and links need binlog_format = ROW in every session: "
                            + logged.summary());
                }
            }
            case Event.Unknown(String description) -> throw new Stop("its log holds " + description);
        }
        return Optional.empty();
    }

    private Incoming.Task sort(Content.Definition definition) {
        Logged logged = definition.logged();
        Logged.Reach reach = logged.reach(settings.tables());
        if (reach == Logged.Reach.NONE || !definition.version().site().equals(settings.site())) {
            return PASS;
        }
        OpenStamp stamp = definition.stamp();
        if (stamp == null && !settings.shipsAllDdl()) {
            return new Incoming.Match(definition, "did not go through a proxy, or was hidden in a routine");
        }
        if (stamp != null && !stamp.isShipped() && !settings.shipsAllDdl()) {
            return new Incoming.Match(definition, "ran while the BDR role was unset");
        }
        if (reach == Logged.Reach.SOME) {
            return new Incoming.Match(definition, "also changes tables that the link leaves out");
        }
        int error = definition.statement().errorCode();
        return error == 0
                ? new Incoming.Define(definition)
                : new Incoming.Match(definition, "failed partway, with error " + error);
    }
}
