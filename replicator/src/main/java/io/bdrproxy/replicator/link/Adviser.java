package io.bdrproxy.replicator.link;

import io.bdrproxy.cluster.gtid.Gtid;
import io.bdrproxy.cluster.link.Order;
import io.bdrproxy.plugin.Answer;
import io.bdrproxy.plugin.Failure;
import io.bdrproxy.plugin.Origin;
import io.bdrproxy.plugin.RowChange;
import io.bdrproxy.plugin.RowsResult;
import io.bdrproxy.replicator.LinkSettings;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.Waiting;
import io.bdrproxy.replicator.apply.Halt;
import io.bdrproxy.replicator.apply.Target;
import io.bdrproxy.replicator.fold.Content;
import io.bdrproxy.replicator.fold.Step;
import io.bdrproxy.replicator.plugin.Plugins;
import io.bdrproxy.replicator.plugin.Views;
import io.bdrproxy.replicator.value.Change;
import io.bdrproxy.replicator.value.Decoded;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Puts a transaction that has failed to the link's plugins, and turns their answer into an order. */
final class Adviser {
    private static final int MOST_CHANGES = 10_000;
    private static final long MOST_BYTES = 16 << 20;
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

    private final Target target;
    private final Plugins plugins;
    private final Reporter reporter;
    private final Plugins.Meanwhile meanwhile;
    private final Triage triage;
    private final Views views;
    private @Nullable Gtid retried;
    private int attempt;

    Adviser(Target target, Plugins plugins, LinkSettings settings, Reporter reporter, Plugins.Meanwhile meanwhile) {
        this.target = target;
        this.plugins = plugins;
        this.reporter = reporter;
        this.meanwhile = meanwhile;
        this.triage = new Triage(settings);
        this.views = new Views(settings.site());
    }

    /** Returns if the link is to look at the transaction again. */
    void consult(Incoming failed, Halt halt) throws SQLException, Stop, Halt {
        if (plugins.isEmpty()) {
            throw halt;
        }
        if (target.row().isPartlyReplaced(halt.gtid())) {
            throw new Halt(
                    halt.gtid(),
                    halt.reason()
                            + ". Part of a replacement has run, so no plugin is asked again: see _bdr.intervention");
        }
        attempt = halt.gtid().equals(retried) ? attempt + 1 : 1;
        Plugins.Hook<Answer> question = question(failed, halt);
        Plugins.Advice advice;
        try {
            plugins.requireNoneHung();
            advice = plugins.await(plugins.submit(() -> plugins.ask(target.login(), question)), meanwhile)
                    .orElseThrow(() -> halt);
        } catch (Stop broken) {
            // As a halt, the operator can skip it or replace it.
            throw new Halt(halt.gtid(), halt.reason() + ". " + broken.getMessage());
        }
        String by = "plugin " + advice.plugin();
        String gtid = halt.gtid().toString();
        switch (advice.answer()) {
            case Answer.Skip skip -> target.row().order(new Order(Order.Kind.SKIP, gtid, "", by), halt.reason());
            // A statement may end in a comment.
            case Answer.Replace(List<String> statements) ->
                target.row()
                        .order(
                                new Order(Order.Kind.REPLACE, gtid, String.join("\n;\n", statements), by),
                                halt.reason());
            case Answer.Retry retry -> pause(halt, by);
            case Answer.Decline(String reason) ->
                throw new Halt(halt.gtid(), halt.reason() + ". The " + by + " declines: " + reason);
            case Answer.NotMine notMine -> throw halt;
        }
    }

    private void pause(Halt halt, String by) throws SQLException, Stop {
        retried = halt.gtid();
        reporter.waiting(
                halt.gtid(),
                "Cannot apply " + halt.gtid() + " yet, and the " + by + " has it tried again: " + halt.reason(),
                null);
        var timer =
                new Timer(Collections.min(List.of(Duration.ofMillis(100L << Math.min(attempt, 10)), LONGEST_PAUSE)));
        while (!timer.isDue() && target.row().row().order().kind() == Order.Kind.NONE) {
            Waiting.pause(Duration.ofMillis(100));
            meanwhile.run();
        }
    }

    private Plugins.Hook<Answer> question(Incoming failed, Halt halt) {
        Step step = failed.step();
        Origin origin = views.origin(step);
        Optional<RowChange> conflict =
                halt.row().map(row -> views.change(origin, row.index(), row.layout(), row.change()));
        Optional<Failure> failure = Optional.of(new Failure(halt.code(), halt.serverMessage(), conflict, attempt));
        if (step.content() instanceof Content.Definition definition) {
            return (plugin, database) ->
                    plugin.onDdl(views.ddl(step, definition.statement(), List.of(), failure, database));
        }
        List<RowChange> changes = changes(failed, origin);
        return (plugin, database) -> plugin.onRows(new RowsResult(changes, failure, database));
    }

    private List<RowChange> changes(Incoming failed, Origin origin) {
        List<RowChange> changes = new ArrayList<>();
        Triage.Events events = triage.events(failed);
        try {
            long bytes = 0;
            for (Decoded event = events.next();
                    event != null && changes.size() < MOST_CHANGES && bytes < MOST_BYTES;
                    event = events.next()) {
                for (Change change : event.changes()) {
                    changes.add(views.change(origin, changes.size(), event.layout(), change));
                }
                bytes += event.bytes();
            }
        } catch (Stop unreadable) {
            // That is the failure in hand, and the plugin gets the changes before it.
        }
        return List.copyOf(changes.subList(0, Math.min(changes.size(), MOST_CHANGES)));
    }
}
