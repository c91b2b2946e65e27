package io.bdrproxy.replicator.link;

import io.bdrproxy.cluster.topology.SourceServers;
import io.bdrproxy.replicator.apply.Target;
import io.bdrproxy.replicator.checkpoint.OwnRow;
import io.bdrproxy.replicator.checkpoint.Superseded;
import io.bdrproxy.replicator.fold.Progress;
import io.bdrproxy.replicator.fold.Step;
import io.bdrproxy.replicator.start.Pairing;
import io.bdrproxy.replicator.start.Source;
import io.bdrproxy.replicator.start.SourceFailure;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Set;

/** Ends a run of a link when what it was set up for no longer holds. */
final class Watch {
    private final String site;
    private final Source source;
    private final SourceServers servers;
    private final boolean replicaOnly;
    private final OwnRow row;
    private final Pairing pairing;
    private final Set<String> rivals;
    private final Timer looking = new Timer(Duration.ofSeconds(1));

    Watch(Target target, Source source, SourceServers servers, boolean replicaOnly, Pairing pairing) {
        this.site = target.site();
        this.source = source;
        this.servers = servers;
        this.replicaOnly = replicaOnly;
        this.row = target.row();
        this.pairing = pairing;
        this.rivals = pairing.rivals(site, row.siblings());
    }

    Set<String> rivals() {
        return rivals;
    }

    /** Whether the source has no links. No checkpoint can then bring on another, so the position may follow every step. */
    boolean isUnanswered() {
        return pairing.links().isEmpty();
    }

    /** Whether the step starts or removes one of the source's own links. */
    static boolean changesLinks(Step step) {
        Map<String, Progress> before = step.before().peers();
        Map<String, Progress> after = step.after().peers();
        if (before.size() != after.size()) {
            return true;
        }
        for (Map.Entry<String, Progress> peer : after.entrySet()) {
            Progress old = before.get(peer.getKey());
            if (old == null || old.incarnation() != peer.getValue().incarnation()) {
                return true;
            }
        }
        return false;
    }

    void before(Step step) throws SQLException {
        if (changesLinks(step)) {
            requireSameLinks();
        }
    }

    /** What was read before this was read from a replica, if the server still is one. */
    void beforeWriting() throws SQLException {
        if (replicaOnly) {
            requireReplica(source);
        }
    }

    /** Clients may write here as soon as the link back has its position, and this run would not see their conflicts. */
    void beforeCommitting() throws SQLException {
        if (pairing.links().getOrDefault(site, -1L) == 0) {
            requireSameLinks();
        }
    }

    static void requireReplica(Source source) throws SQLException {
        if (!source.isReadOnly()) {
            throw SourceFailure.of(new SQLException("it takes writes, and read_from is replica"));
        }
    }

    void regularly() throws SQLException {
        if (servers.hasMoved()) {
            throw new Superseded("the source's name has moved");
        }
        if (looking.lap()) {
            beforeWriting();
            requireSameLinks();
        }
    }

    void requireSameLinks() throws SQLException {
        if (!Pairing.of(source.links()).equals(pairing)
                || !pairing.rivals(site, row.siblings()).equals(rivals)) {
            throw new Superseded("the links between the sites have changed");
        }
    }
}
