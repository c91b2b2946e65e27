package io.bdrproxy.it.campaign;

import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.DnsServer;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.awaitility.Awaitility;

/** Inflicts the faults of one round. Putting one right is what a supervisor, a network or a managed service does by itself. */
record Nemesis(Deployment deployment, Clients clients, Map<Part, Node> cast) {
    private static final Duration LEAST_SKEW = Duration.ofSeconds(3);
    private static final Duration LARGEST_SKEW = Duration.ofHours(2);

    /** Returns when all of them are over. */
    void inflict(List<Fault> round) throws Exception {
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            for (Future<Void> fault : threads.invokeAll(round.stream()
                    .<Callable<Void>>map(fault -> () -> {
                        Thread.sleep(fault.after());
                        clients.burst();
                        AutoCloseable remedy = begin(fault);
                        Thread.sleep(fault.lasting());
                        remedy.close();
                        return null;
                    })
                    .toList())) {
                fault.get();
            }
        }
    }

    private AutoCloseable begin(Fault fault) throws Exception {
        List<Node> victims = fault.victims().stream().sorted().map(cast::get).toList();
        List<String> names = victims.stream().map(Node::name).toList();
        Network network = deployment.network;
        Network.Paths outward = (from, to) -> names.contains(from) != names.contains(to);
        return switch (fault.type()) {
            case KILL -> end(victims, Node::kill);
            case STRAND -> {
                Network.Paths replication = (from, to) -> Deployment.ELECTORS.contains(from) && names.contains(to);
                AutoCloseable silence = network.part(replication);
                try (silence) {
                    clients.burst();
                    Thread.sleep(Math.round(fault.size() * 1000));
                    AutoCloseable restart = end(victims, Node::kill);
                    network.cut(replication);
                    yield restart;
                }
            }
            case STOP -> end(victims, Node::stop);
            case FREEZE -> {
                victims.forEach(victim -> Command.signal(victim.pid(), "STOP"));
                yield () -> victims.forEach(victim -> Command.signal(victim.pid(), "CONT"));
            }
            case ISOLATE -> network.part(outward);
            case SEPARATE -> network.part((from, to) -> names.contains(from) && names.contains(to));
            case CUT -> {
                network.cut(outward);
                yield () -> {};
            }
            case FORGET -> {
                String site = ((ProcessNode) victims.getFirst()).site();
                network.forget((from, to) ->
                        names.contains(from) && !Deployment.siteOf(to).equals(site));
                yield () -> {};
            }
            case DELAY -> network.delay(outward, Duration.ofMillis(20 + Math.round(fault.size() * 800)));
            case SKEW_CLOCK -> {
                // Mostly seconds or minutes, either way. It stays wrong, so that clocks drift apart over the rounds.
                double share = Math.pow(2 * fault.size() - 1, 5);
                long seconds = Math.round(
                        Math.copySign((double) LEAST_SKEW.toSeconds(), share) + share * LARGEST_SKEW.toSeconds());
                deployment.clocks.skew(names.getFirst(), seconds);
                yield () -> {
                    if (victims.getFirst() instanceof ServerNode server) {
                        awaitClock(server, seconds);
                    }
                };
            }
            case FILL_SCRATCH -> {
                List<AutoCloseable> remedies = new ArrayList<>(List.of(clients.rush()));
                for (Node victim : victims) {
                    remedies.add(((ProcessNode) victim).fillScratch());
                }
                yield () -> {
                    for (AutoCloseable remedy : remedies) {
                        remedy.close();
                    }
                };
            }
            case REWEIGH -> {
                deployment.prefer(cast.get(fault.size() < 0.5 ? Part.REPLICA : Part.OTHER_REPLICA)
                        .name());
                yield () -> {};
            }
            case MOVE_NAME -> {
                deployment.west().switchOver();
                yield deployment.west()::rejoin;
            }
            case FAIL_OVER -> {
                cast.get(Part.WEST_MASTER).kill();
                yield () -> {
                    cast.get(Part.WEST_MASTER).start();
                    reattachWest();
                    deployment.west().switchOver();
                    deployment.west().rejoin();
                };
            }
            case BREAK_DNS -> {
                List<DnsServer.Fault> ways = List.copyOf(EnumSet.complementOf(EnumSet.of(DnsServer.Fault.NONE)));
                deployment.west().dns().fail(ways.get((int) (fault.size() * ways.size())));
                yield () -> deployment.west().dns().fail(DnsServer.Fault.NONE);
            }
        };
    }

    private static void awaitClock(ServerNode server, long skew) {
        Awaitility.await("the clock of " + server + " is wrong")
                .ignoreExceptions()
                .until(() -> Math.abs(Long.parseLong(server.root().value("SELECT UNIX_TIMESTAMP()"))
                                - Instant.now().getEpochSecond()
                                - skew)
                        <= 1);
    }

    private AutoCloseable end(List<Node> victims, Consumer<Node> how) {
        victims.forEach(how);
        return () -> {
            victims.forEach(Node::start);
            if (victims.contains(cast.get(Part.WEST_MASTER))) {
                deployment.west().setReadOnly(deployment.west().master(), false);
            }
        };
    }

    /** West has no agents. Its replica does not start by itself, and tries a lost master only once a minute. */
    void reattachWest() throws SQLException {
        deployment.west().pauseReplication();
        deployment.west().resumeReplication();
    }
}
