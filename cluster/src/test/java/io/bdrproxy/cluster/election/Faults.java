package io.bdrproxy.cluster.election;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;

/** Seeded mishaps, each of which ends by itself. */
record Faults(ModelSite site, Random random) {
    /** Each schedule draws from a few kinds, so that it meets those in many orders. */
    void inflict(int count) {
        List<Kind> kinds = new ArrayList<>(List.of(Kind.values()));
        Collections.shuffle(kinds, random);
        kinds.subList(random.nextInt(2, 7), kinds.size()).clear();
        kinds.add(random.nextBoolean() ? Kind.SERVER_CRASH : Kind.HOST_LOSS);
        site.unreliable = true;
        for (int i = 0; i < count; i++) {
            inflictOne(kinds.get(random.nextInt(kinds.size())));
            awaitMoment();
        }
        site.runUntil(Duration.ofMinutes(1), () -> site.pending() == 0);
        site.unreliable = false;
    }

    /** The dangerous ones come just after another fault begins or ends, or the mandate changes. */
    private void awaitMoment() {
        Mandate mandate = site.consul.mandate();
        int pending = site.pending();
        switch (random.nextInt(4)) {
            case 0 ->
                site.runUntil(
                        Duration.ofSeconds(20), () -> !site.consul.mandate().equals(mandate));
            case 1 -> site.runUntil(Duration.ofSeconds(30), () -> site.pending() < pending);
            case 2 -> site.run(Duration.ofMillis(random.nextInt(15_000)));
            default -> {}
        }
        site.run(Duration.ofMillis(random.nextInt(800)));
    }

    private void inflictOne(Kind kind) {
        String name = random.nextInt(3) == 0 ? site.consul.mandate().agent() : anyServer();
        Duration time = Duration.ofMillis(300 + random.nextInt(random.nextBoolean() ? 3000 : 30_000));

        site.log("FAULT " + kind + " at " + name + " for " + time.toMillis());
        site.after(time, begin(kind, name));
    }

    private enum Kind {
        SERVER_CRASH,
        SERVER_FREEZE,
        HOST_LOSS,
        AGENT_CRASH,
        AGENT_STOP,
        AGENT_PAUSE,
        STALE_WATCH,
        CONSUL_CRASH,
        CUT_FROM_CONSUL,
        CUT_FROM_PEER,
        PARTITION,
        SLOW_APPLY,
        SLOW_READ,
        ERRANT_WRITE,
        WEIGHT,
        FLAG
    }

    /** Returns what ends it. */
    private Runnable begin(Kind kind, String name) {
        ModelServer server = site.server(name);
        ModelAgent agent = site.agent(name);
        return switch (kind) {
            case SERVER_CRASH -> {
                site.crash(name);
                yield () -> site.restart(name);
            }
            case HOST_LOSS -> {
                List<Runnable> mends = List.of(
                        site.isolate(List.of(name)), begin(Kind.SERVER_CRASH, name), begin(Kind.AGENT_CRASH, name));
                yield () -> mends.forEach(Runnable::run);
            }
            case AGENT_CRASH -> {
                agent.ended = true;
                yield () -> site.startAgent(name);
            }
            case AGENT_STOP -> {
                agent.stopping = true;
                site.after(Duration.ofSeconds(4), agent::end);
                yield () -> site.startAgent(name);
            }
            case SERVER_FREEZE -> toggle(on -> server.frozen = on);
            case AGENT_PAUSE -> toggle(on -> agent.paused = on);
            case STALE_WATCH -> toggle(on -> agent.staleWatch = on);
            case CONSUL_CRASH -> toggle(on -> site.consul.up = !on);
            case SLOW_APPLY -> toggle(on -> server.slowToApply = on);
            case SLOW_READ -> toggle(on -> server.slowToRead = on);
            case CUT_FROM_CONSUL -> site.cut(List.of(name), List.of(ModelSite.CONSUL));
            case CUT_FROM_PEER -> site.cut(List.of(name), List.of(other()));
            case PARTITION -> site.isolate(List.of(name, other()));
            case ERRANT_WRITE ->
                once(() -> {
                    // One that has lost its own would give a number out twice, which nothing can detect.
                    if (server.runs()
                            && !site.master().isEmpty()
                            && !site.master().equals(name)
                            && Referee.canFollow(server, site.server(site.master()))) {
                        server.commit(true);
                    }
                });
            case WEIGHT -> once(() -> site.consul.weigh(other(), random.nextInt(4)));
            case FLAG -> once(() -> site.consul.flag(other()));
        };
    }

    private String anyServer() {
        return "s" + (1 + random.nextInt(site.servers.size()));
    }

    private String other() {
        String name = anyServer();
        site.log("  with " + name);
        return name;
    }

    private static Runnable toggle(Consumer<Boolean> fault) {
        fault.accept(true);
        return () -> fault.accept(false);
    }

    private static Runnable once(Runnable event) {
        event.run();
        return () -> {};
    }
}
