package io.bdrproxy.cluster.election;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** A site's servers, their agents, Consul, the network, and clients that write to any server that lets them. */
final class ModelSite {
    static final String CONSUL = "consul";
    static final long TICK = Duration.ofMillis(50).toNanos();
    private static final int LINES_KEPT = 150;

    final Random random;
    final boolean automatic;
    final ModelConsul consul;
    final Referee referee = new Referee(this);
    final Map<String, ModelServer> servers = new TreeMap<>();
    final Map<String, ModelAgent> agents = new TreeMap<>();
    long now;
    /** Whether statements and replies are lost now and then. */
    boolean unreliable;

    private final List<Set<String>> cuts = new ArrayList<>();
    private final NavigableMap<Long, List<Runnable>> agenda = new TreeMap<>();
    private final Deque<String> lines = new ArrayDeque<>();

    /** Empty, read-only servers, named s1, s2 and so on. */
    ModelSite(Random random, boolean mariaDb, boolean durable, boolean automatic, Duration delay, int... weights) {
        this.random = random;
        this.automatic = automatic;
        List<Roster.Member> members = new ArrayList<>();
        for (int weight : weights) {
            var server = new ModelServer(members.size() + 1, mariaDb, durable);
            servers.put(server.name, server);
            members.add(new Roster.Member(server.name, server.address, weight, delay, !automatic && members.isEmpty()));
        }
        consul = new ModelConsul(new Roster(members), random);
        servers.keySet().forEach(this::startAgent);
    }

    ModelServer server(String name) {
        return requireNonNull(servers.get(name));
    }

    ModelAgent agent(String name) {
        return requireNonNull(agents.get(name));
    }

    /** As it is before any agent has run: s1 takes writes, and the others follow it. */
    void replicateByHand() {
        ModelServer first = server("s1");
        open(first);
        servers.values().stream().filter(server -> !server.equals(first)).forEach(server -> {
            server.point(first);
            server.startReplica();
        });
    }

    void startAgent(String name) {
        agents.put(name, new ModelAgent(this, server(name)));
    }

    /** The server that is on record and takes writes, or the empty string. */
    String master() {
        String name = consul.mandate().agent();
        return consul.isActive() && server(name).writable ? name : "";
    }

    void crash(String name) {
        crash(name, random.nextInt(4));
    }

    void crash(String name, int unsynced) {
        ModelServer server = server(name);
        if (server.up) {
            referee.crashed(server, server.crash(unsynced));
        }
    }

    void restart(String name) {
        ModelServer server = server(name);
        if (!server.up) {
            server.up = true;
            server.startReplica();
        }
    }

    /** Returns what mends it. */
    Runnable cut(Collection<String> side, Collection<String> otherSide) {
        List<Set<String>> pairs = side.stream()
                .flatMap(one -> otherSide.stream()
                        .filter(other -> !side.contains(other))
                        .map(other -> Set.of(one, other)))
                .toList();
        cuts.addAll(pairs);
        return () -> pairs.forEach(cuts::remove);
    }

    Runnable isolate(Collection<String> side) {
        return cut(
                side,
                Stream.concat(Stream.of(CONSUL), servers.keySet().stream()).toList());
    }

    boolean linked(String one, String other) {
        return cuts.isEmpty() || one.equals(other) || !cuts.contains(Set.of(one, other));
    }

    boolean glitches() {
        return unreliable && random.nextInt(25) == 0;
    }

    void after(Duration time, Runnable event) {
        agenda.computeIfAbsent(now + time.toNanos(), absent -> new ArrayList<>())
                .add(event);
    }

    int pending() {
        return agenda.size();
    }

    void run(Duration time) {
        runUntil(time, () -> false);
    }

    /** Returns whether it came about in time. */
    boolean runUntil(Duration longest, BooleanSupplier condition) {
        for (long end = now + longest.toNanos(); now < end; tick()) {
            if (condition.getAsBoolean()) {
                return true;
            }
        }
        return false;
    }

    private void tick() {
        now += TICK;
        while (!agenda.isEmpty() && agenda.firstKey() <= now) {
            agenda.pollFirstEntry().getValue().forEach(Runnable::run);
        }
        consul.expire(now);
        servers.values().stream().filter(ModelServer::runs).forEach(this::work);
        referee.watch();
        agents.values().forEach(ModelAgent::tick);
    }

    private void work(ModelServer server) {
        if (server.writable && !server.shunned && server.blocked.size() < 3 && random.nextInt(5) == 0) {
            server.blocked.add(server.commit(false));
            setWaiting(server, server.waiting);
        }
        server.replicas = (int) servers.values().stream()
                .filter(replica -> acknowledges(replica, server))
                .count();
        ModelServer source = server.source;
        if (random.nextInt(3) > 0) {
            server.read(source != null && linked(server.name, source.name));
        }
        while (source != null
                && acknowledges(server, source)
                && !source.blocked.isEmpty()
                && server.holds(source.blocked.getFirst())) {
            source.acknowledged++;
            referee.acknowledged(source.blocked.removeFirst(), server);
        }
        if (random.nextBoolean()) {
            server.apply();
        }
    }

    private boolean acknowledges(ModelServer replica, ModelServer source) {
        return source.equals(replica.source)
                && replica.connected
                && replica.acknowledging
                && source.runs()
                && linked(replica.name, source.name);
    }

    /** Ending the wait tells each waiting client OK. */
    void setWaiting(ModelServer server, boolean waiting) {
        server.waiting = waiting;
        while (!waiting && !server.blocked.isEmpty()) {
            referee.acknowledged(server.blocked.removeFirst(), server);
        }
    }

    void open(ModelServer server) {
        server.writable = true;
        server.shunned = false;
        referee.opened(server);
    }

    void log(String line) {
        lines.add(Duration.ofNanos(now).toMillis() + " " + line);
        if (lines.size() > LINES_KEPT) {
            lines.removeFirst();
        }
    }

    AssertionError failure(String what) {
        agents.forEach((name, agent) -> log(name + " last said: " + agent.said));
        return new AssertionError(what + "\n" + String.join("\n", lines) + "\n" + consul.mandate());
    }
}
