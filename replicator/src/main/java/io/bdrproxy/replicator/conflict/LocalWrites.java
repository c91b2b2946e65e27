package io.bdrproxy.replicator.conflict;

import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.binlog.Body;
import io.bdrproxy.replicator.binlog.LoggedStatement;
import io.bdrproxy.replicator.ddl.AddedColumns;
import io.bdrproxy.replicator.fold.Content;
import io.bdrproxy.replicator.fold.SiteState;
import io.bdrproxy.replicator.fold.Step;
import io.bdrproxy.replicator.fold.Version;
import io.bdrproxy.replicator.table.Redefined;
import io.bdrproxy.replicator.table.RowKey;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the target has written, or applied from third sites, that one source may not have seen. {@link LocalReader} fills
 * it from the target's own log, and the link's thread asks it.
 */
public final class LocalWrites implements AutoCloseable {
    private final String site;
    private final String source;
    private final Set<String> rivals;
    private final VersionMap versions;
    private final Anchors anchors;
    private final LocalDefinitions definitions;
    private Redefined redefined = Redefined.NONE;
    private volatile boolean refilled;

    /** The rivals are the sites from which the source has links. It would never acknowledge another's writes */
    public LocalWrites(String site, String source, Set<String> rivals, SiteState anchor, Path scratch) {
        this.site = site;
        this.source = source;
        this.rivals = rivals;
        this.versions = new VersionMap(scratch);
        this.anchors = new Anchors(anchor);
        this.definitions = new LocalDefinitions(site);
    }

    /** Whether the target's own writes can conflict. With no link back, they are drift. */
    boolean tracksOwnWrites() {
        return rivals.contains(site);
    }

    public synchronized void wrote(RowKey key, Version version, boolean inserts) {
        if (rivals.contains(version.site())) {
            anchors.need(version);
            versions.put(key, version, inserts);
            Latest vacated = inserts ? versions.get(key.vacated()) : null;
            if (vacated != null) {
                versions.put(key.refilled(), vacated.version(), false);
                refilled = true;
            }
        } else if (version.site().equals(source) && versions.get(key) != null) {
            versions.put(key, version, inserts);
        }
    }

    public synchronized void passed(Step step) {
        if (step.content() instanceof Content.Definition definition) {
            definitions.add(step, definition);
            if (rivals.contains(definition.version().site())) {
                anchors.need(definition.version());
            }
            redefined = redefined.and(definition.redefined());
        } else if (step.content() instanceof Content.Relayed(Body body)
                && !Objects.equals(
                        step.before().peers().get(source), step.after().peers().get(source))) {
            definitions.arrived(body.tables());
        }
        anchors.passed(step.resume());
    }

    public synchronized @Nullable Latest latest(RowKey key) {
        return versions.get(key);
    }

    /** False only if no {@link RowKey#refilled} is kept. */
    public boolean hasRefilledKeys() {
        return refilled;
    }

    /** What DDL has changed since this was last asked. */
    public synchronized Redefined takeRedefined() {
        Redefined taken = redefined;
        redefined = Redefined.NONE;
        return taken;
    }

    /** Whether the DDL of that stamp is in the log. */
    public synchronized boolean ranUnder(long stampId) {
        return definitions.ranUnder(stampId);
    }

    /** The statement that added the column here, if the source may have written rows before it had that too. */
    public synchronized Optional<LoggedStatement> adding(ObjectName table, String column) {
        return definitions.newest().stream()
                .filter(definition -> rivals.contains(definition.version().site()))
                .map(Content.Definition::statement)
                .filter(statement -> AddedColumns.adds(statement, table, column))
                .findFirst();
    }

    /** See {@link LocalDefinitions#twinOf}. */
    public synchronized OptionalLong twinOf(Content.Definition remote, List<Long> matched) {
        return definitions.twinOf(remote, matched);
    }

    /** See {@link LocalDefinitions#differenceFrom}. */
    public synchronized Optional<String> differenceFrom(Content.Definition remote, List<Long> matched) {
        return definitions.differenceFrom(remote, matched);
    }

    /**
     * Forgets what the source had seen in that state, and gives the anchor that now suffices.
     *
     * @param acknowledged the source's state at a checkpoint that has been committed
     */
    public synchronized SiteState acknowledge(SiteState acknowledged, List<Long> matched, Instant now) {
        if (anchors.isAllSeenBy(acknowledged)) {
            versions.close();
            refilled = false;
        }
        versions.mayForget(version -> version.site().equals(source) || acknowledged.hasSeen(version));
        SiteState anchor = anchors.advance(
                acknowledged, tracksOwnWrites() ? Long.MAX_VALUE : definitions.oldestAwaited(matched, now));
        definitions.forgetUpTo(anchor.position());
        return anchor;
    }

    @Override
    public synchronized void close() {
        versions.close();
    }
}
