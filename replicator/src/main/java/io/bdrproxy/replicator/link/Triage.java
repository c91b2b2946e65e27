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
import java.util.List;
import java.util.Optional;

/** Decides what a link does with each step, by its filter and the step's stamp. */
final class Triage {
    private static final long STEP_BYTES = 1024;

    /** As if it filled half the queue, which bounds the scratch files. */
    private static final long SPILLED_BYTES = Feed.QUEUE_BYTES / 2;

    private static final Incoming.Task PASS = new Incoming.Pass();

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
        if (!(task instanceof Incoming.Apply)) {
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
            case Content.Definition definition -> definition.statement().sql().end();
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

    /** Empty if the link does not carry it. */
    Optional<Decoded> decode(Event event) throws Stop {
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
                if (logged.kind() != Logged.Kind.PASSED && logged.reach(settings.tables()) != Logged.Reach.NONE) {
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
        if (stamp == null) {
            return new Incoming.Match(definition, "did not go through a proxy");
        }
        if (!stamp.isShipped()) {
            return new Incoming.Match(definition, "ran while the BDR role was unset");
        }
        if (reach == Logged.Reach.SOME) {
            return new Incoming.Match(definition, "also changes tables that the link leaves out");
        }
        int error = definition.statement().errorCode();
        return error == 0
                ? new Incoming.Define(definition, stamp)
                : new Incoming.Match(definition, "failed partway, with error " + error);
    }
}
