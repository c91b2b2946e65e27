package io.bdrproxy.cluster.election;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Judges a site by what really happened there, and not by what its agents saw. */
final class Referee {
    /** An agent learns of lag from stale sights. */
    private static final long LAGGING = Duration.ofSeconds(6).toNanos();

    private static final long NOTICE = Duration.ofSeconds(3).toNanos();

    private record Told(ModelServer.Write write, long time) {}

    private final ModelSite site;
    private final List<Told> told = new ArrayList<>();
    /** Those that no election could save. */
    private final Set<ModelServer.Write> excused = new HashSet<>();

    private final Map<String, Contender> contenders = new HashMap<>();
    private final Set<ModelServer> unattended = new HashSet<>();
    /** Those that each master last had on record. */
    private final Map<String, Set<String>> witnesses = new HashMap<>();

    private @Nullable ModelServer latest;
    boolean diskLostWrites;
    int promotions;
    int handovers;

    private static final class Contender {
        long eligibleSince;
        long dueAt = -2 * NOTICE;
        int applied;
    }

    Referee(ModelSite site) {
        this.site = site;
    }

    int acknowledgements() {
        return told.size();
    }

    void acknowledged(ModelServer.Write write, ModelServer witness) {
        if (unattended.contains(witness)
                && !witness.equals(write.origin)
                && !witnesses.getOrDefault(write.origin.name, Set.of()).contains(witness.name)) {
            excused.add(write);
        } else if (!write.origin.equals(latest)) {
            throw site.failure("two masters: " + write + " was acknowledged by " + witness.name
                    + " after another server was promoted");
        }
        told.add(new Told(write, site.now));
    }

    void crashed(ModelServer server, List<ModelServer.Write> lost) {
        site.log(server.name + " crashed, and lost " + lost);
        diskLostWrites |= !lost.isEmpty();
        contender(server.name).eligibleSince = site.now;
        contender(server.name).applied = 0;

        Mandate mandate = site.consul.mandate();
        if (mandate.isMaster(server.name) && mandate.alone()) {
            lost.stream()
                    .filter(write -> mandate.replicas().keySet().stream()
                            .noneMatch(name -> site.server(name).holds(write)))
                    .forEach(excused::add);
        }
        if (!server.durable) {
            told.stream()
                    .map(Told::write)
                    .filter(write -> site.servers.values().stream().noneMatch(other -> other.holds(write)))
                    .forEach(excused::add);
        }
    }

    void opened(ModelServer master) {
        site.log(master.name + " takes writes");
        latest = master;
        promotions++;
        for (Told each : told) {
            if (!master.binlog.contains(each.write()) && !excused.contains(each.write())) {
                throw site.failure("lost write: " + master.name + " lacks " + each.write() + ", acknowledged at "
                        + each.time() / 1_000_000);
            }
        }
        if (master.binlog.stream().anyMatch(write -> write.errant)) {
            throw site.failure("errant master: " + master.name);
        }
    }

    void written(Mandate mandate, boolean stopping) {
        if (mandate.master() != null) {
            witnesses.put(mandate.master().name(), mandate.replicas().keySet());
        }
        if (mandate.phase() != Mandate.Phase.LEAVING || stopping) {
            return;
        }
        handovers++;
        if (site.now - contender(mandate.successor()).dueAt > NOTICE) {
            throw site.failure("undue handover: " + mandate.successor()
                    + " had not outranked the master, in good health, for its delay");
        }
    }

    void watch() {
        Mandate mandate = site.consul.mandate();
        for (Roster.Member member : site.consul.roster.members()) {
            ModelServer server = site.server(member.name());
            ModelAgent agent = site.agent(member.name());
            boolean listed = mandate.replicas().containsKey(member.name());
            // One that is dropped for its silence, with no agent to stop it, acknowledges again when it returns.
            if (!server.acknowledging || (listed && server.connected && !server.frozen)) {
                unattended.remove(server);
            } else if (server.frozen || agent.ended || agent.paused) {
                unattended.add(server);
            }
            if (mandate.master() != null) {
                time(member, mandate.master().name());
            }
        }
    }

    private void time(Roster.Member member, String master) {
        Contender contender = contender(member.name());
        ModelServer server = site.server(member.name());
        while (contender.applied < told.size()
                && isSettled(told.get(contender.applied).write(), server)) {
            contender.applied++;
        }
        boolean lags = contender.applied < told.size()
                && site.now - told.get(contender.applied).time() > LAGGING;
        boolean outranks = site.automatic
                ? member.weight()
                        > site.consul.roster.find(master).orElseThrow().weight()
                : member.flagged();
        boolean informed = site.agent(member.name()).isSound();
        if (!server.up || (informed && (lags || !outranks))) {
            contender.eligibleSince = site.now;
        }
        long delay = site.automatic ? member.delay().toNanos() : 0;
        boolean newsIsLate = !informed || !site.agent(master).isSound();
        if (site.now - contender.eligibleSince > delay * 9 / 10
                || (newsIsLate && site.now - contender.dueAt <= NOTICE)) {
            contender.dueAt = site.now;
        }
    }

    private boolean isSettled(ModelServer.Write write, ModelServer server) {
        return server.binlog.contains(write) || excused.contains(write);
    }

    private Contender contender(String name) {
        return contenders.computeIfAbsent(name, absent -> new Contender());
    }

    /** Whether replication could make it a copy of the other. */
    static boolean canFollow(ModelServer server, ModelServer master) {
        return master.binlog.containsAll(server.binlog)
                && master.binlog.containsAll(server.relay)
                && master.binlog.stream()
                        .allMatch(write -> !write.origin.equals(server) || server.binlog.contains(write));
    }

    /** What keeps the site from being as it should be, or the empty string. */
    String disorder() {
        if (site.master().isEmpty()) {
            return "there is no master";
        }
        ModelServer master = site.server(site.master());
        Roster.Member ruling = site.consul.roster.find(master.name).orElseThrow();
        for (Roster.Member member : site.consul.roster.members()) {
            ModelServer server = site.server(member.name());
            if (server.equals(master)) {
                continue;
            }
            if (server.writable) {
                return server.name + " takes writes too";
            }
            if (!server.up || !canFollow(server, master)) {
                continue;
            }
            Mandate mandate = site.consul.mandate();
            if (!master.equals(server.source)
                    || !server.connected
                    || !server.acknowledging
                    || !mandate.replicas().containsKey(server.name)) {
                return server.name + " has not rejoined";
            }
            if (!master.waiting || mandate.alone()) {
                return "commits do not wait for a replica";
            }
            if (site.automatic ? member.weight() > ruling.weight() : member.flagged()) {
                return server.name + " should have taken over";
            }
        }
        if (site.automatic && !ruling.flagged()) {
            return "the document does not name the master";
        }
        return master.blocked.isEmpty() ? "" : "commits are waiting";
    }
}
