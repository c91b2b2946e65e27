package io.bdrproxy.replicator.link;

import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.cluster.topology.Shipping;
import io.bdrproxy.replicator.LinkSettings;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.apply.Halt;
import io.bdrproxy.replicator.apply.RowApplier;
import io.bdrproxy.replicator.apply.Target;
import io.bdrproxy.replicator.checkpoint.Bookmark;
import io.bdrproxy.replicator.checkpoint.Checkpoint;
import io.bdrproxy.replicator.checkpoint.Untold;
import io.bdrproxy.replicator.conflict.LocalReader;
import io.bdrproxy.replicator.conflict.LocalWrites;
import io.bdrproxy.replicator.fold.SiteState;
import io.bdrproxy.replicator.plugin.Plugins;
import io.bdrproxy.replicator.start.Source;
import io.bdrproxy.replicator.start.SourceFailure;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.Set;
import java.util.function.Supplier;

/** Joins the parts that carry transactions, for one run of a link whose servers have been checked. */
record Circuit(
        Target target,
        LinkSettings settings,
        Supplier<Shipping> shipping,
        Plugins plugins,
        Reporter reporter,
        Path scratch,
        InstantSource clock) {
    /** Ends only by an exception. */
    void run(Source source, Checkpoint start, Watch watch) throws SQLException, Stop, Halt {
        plugins.requireNoneHung();
        Plugins.Meanwhile meanwhile = () -> {
            target.row().poll();
            watch.regularly();
        };
        try (var outbox = new Outbox(plugins, settings, target.login(), meanwhile)) {
            Untold untold = start.untold();
            if (untold != null && !plugins.isEmpty()) {
                try (Feed past = feed(source, untold.from(), untold.told())) {
                    outbox.retell(past, untold, start.source().position());
                }
            }
            // The feed comes first, so that it reads ahead while the rest connects.
            try (Feed feed = feed(source, start.readFrom(), start.source().position());
                    LocalReader reader = reader(start.local().anchor(), watch.rivals())) {
                var bookmark = new Bookmark(target.row(), start, reader.writes(), outbox::untold, clock);
                var applier = new RowApplier(target, settings, reader, scratch);
                var adviser = new Adviser(target, plugins, settings, reporter, meanwhile);
                try (var batches = new Batches(target, bookmark, applier, settings, outbox, watch, reporter.gauges())) {
                    var interventions = new Interventions(target, settings, bookmark, reader.writes(), batches, outbox);
                    try (var pump = new Pump(
                            target, watch, feed, reader, bookmark, batches, outbox, interventions, adviser, reporter)) {
                        pump.run();
                    }
                }
            }
        }
    }

    private Feed feed(Source source, SiteState from, GtidPosition dealtWith) throws SQLException, Stop {
        Feed feed = SourceFailure.during(() -> new Feed(source, settings, shipping.get(), from, dealtWith, scratch));
        feed.start();
        return feed;
    }

    private LocalReader reader(SiteState anchor, Set<String> rivals) throws SQLException, Stop {
        var writes = new LocalWrites(target.site(), settings.site(), rivals, anchor, scratch);
        var reader = new LocalReader(
                target.site(), anchor, target.login(), target.serviceUser(), settings.tables(), scratch, writes);
        reader.start();
        return reader;
    }
}
