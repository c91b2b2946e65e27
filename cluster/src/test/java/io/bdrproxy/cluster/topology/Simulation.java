package io.bdrproxy.cluster.topology;

import io.bdrproxy.cluster.dns.Answers;
import io.bdrproxy.cluster.dns.Lookup;
import io.bdrproxy.cluster.service.Address;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** The follower at its own pace, among scripted servers and on a scripted clock. */
final class Simulation {
    static final Duration HOLD = Duration.ofSeconds(15);
    private static final long TICK = Duration.ofMillis(10).toNanos();

    static final class Server {
        final InetAddress address;
        boolean up = true;
        boolean writable;
        Set<String> sites = Set.of("east");
        int transactions = 10;

        Server(String address, boolean writable) {
            this.address = NetUtil.createInetAddressFromIpAddressString(address);
            this.writable = writable;
        }

        Finding look(long now) {
            return up
                    ? new Finding.Answered(
                            now,
                            writable,
                            sites,
                            Position.MySql.parse("3e11fa47-71ca-11e1-9e33-c80aa9429562:1-" + transactions))
                    : new Finding.Silent(now, now, "Connection refused");
        }
    }

    final Server first = new Server("10.0.0.1", true);
    final Server second = new Server("10.0.0.2", false);
    final Server third = new Server("10.0.0.3", false);
    final List<Handover> handovers = new ArrayList<>();
    final List<Access> published = new ArrayList<>();
    Supplier<Lookup> name;
    int ttl = 1;
    int lookups;
    boolean acknowledges = true;
    long now;

    private final Reasons reasons = new Reasons(new Address("db.test", 3306), "east");
    private final Follower follower = new Follower(reasons, "east", HOLD);
    private final Pace pace = new Pace(HOLD);
    private final Map<InetAddress, Finding> findings = new HashMap<>();
    private Phase phase = new Phase.Starting("");
    private Answers answers = Answers.NONE;
    private Lookup lookup;
    private long lookedUpAt = Long.MIN_VALUE;

    Simulation() {
        point(first);
    }

    void point(Server... servers) {
        name = () -> answer(List.of(servers));
    }

    Lookup answer(List<Server> servers) {
        return new Lookup.Found(servers.stream().map(server -> server.address).toList(), Duration.ofSeconds(ttl));
    }

    Snapshot snapshot() {
        return reasons.snapshot(phase);
    }

    boolean uses(Server server) {
        return snapshot().access() == Access.OPEN
                && snapshot().server().getAddress().equals(server.address);
    }

    void run(int milliseconds) {
        for (long end = now + Duration.ofMillis(milliseconds).toNanos(); now < end; now += TICK) {
            step();
        }
    }

    private void step() {
        var seen = new Observation(now, answers, lookup, Map.copyOf(findings), acknowledges);
        Snapshot before = snapshot();
        phase = follower.next(phase, seen);
        if (phase instanceof Phase.Serving serving && serving.handover() != null) {
            handovers.add(serving.handover());
        }
        if (before.access() != snapshot().access()) {
            published.add(snapshot().access());
        }
        if (now >= lookedUpAt + pace.betweenLookups(phase, seen)) {
            lookups++;
            lookup = name.get();
            lookedUpAt = now;
            answers = answers.after(lookup, now);
        }
        List<InetAddress> watched = follower.watched(phase, seen);
        findings.keySet().retainAll(watched);
        for (Server server : List.of(first, second, third)) {
            Finding last = findings.get(server.address);
            if (watched.contains(server.address)
                    && (last == null || now >= last.askedAt() + pace.betweenProbes(phase, seen, last, false))) {
                findings.put(server.address, server.look(now));
            }
        }
    }
}
