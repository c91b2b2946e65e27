package io.bdrproxy.it.campaign;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.campaign.Violation.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One run: clients work while each round of faults comes and goes, and then their history is checked. */
final class Campaign {
    private final ServerKind kind;
    private final long seed;
    private final Path evidence;
    private final List<String> diary = new CopyOnWriteArrayList<>();
    private final List<Violation> violations = new ArrayList<>();

    /** @param name that of the directory, under {@code target/campaign}, in which the history and all logs are left */
    Campaign(ServerKind kind, long seed, String name) throws IOException {
        this.kind = kind;
        this.seed = seed;
        this.evidence = Files.createDirectories(
                Path.of("target", "campaign", kind + "-" + name).toAbsolutePath());
    }

    /** @param patience how long any one step of a recovery may take */
    List<Violation> run(Path home, List<List<Fault>> rounds, Duration patience) throws Exception {
        try (var deployment = new Deployment(kind, home)) {
            try {
                deployment.start();
                var operator = new Operator(deployment, patience, this::say);
                operator.setUp();
                try (var clients = new Clients(deployment, seed)) {
                    endure(deployment, operator, clients, rounds);
                    judge(deployment, clients.history());
                }
            } finally {
                keepLogs(deployment);
            }
        }
        return violations;
    }

    private void endure(Deployment deployment, Operator operator, Clients clients, List<List<Fault>> rounds)
            throws Exception {
        List<Long> recoveries = new ArrayList<>();
        try {
            String master = operator.awaitRecovery(clients, false);
            for (List<Fault> round : rounds) {
                Map<Part, Node> cast = Part.cast(deployment, master);
                say("Round " + (recoveries.size() + 1) + " of " + rounds.size() + ", with masters " + master + " and "
                        + cast.get(Part.WEST_MASTER) + ": " + round);
                var nemesis = new Nemesis(deployment, clients, cast);
                nemesis.inflict(round);
                nemesis.reattachWest();
                long healed = System.nanoTime();
                master = operator.awaitRecovery(clients, round.stream().anyMatch(Fault::mayStrand));
                recoveries.add(Duration.ofNanos(System.nanoTime() - healed).toMillis());
                say("Recovered in " + recoveries.getLast() + " ms");
            }
            clients.stop();
            operator.awaitRecovery(clients, false);
            operator.awaitNoFence();
        } catch (Operator.NoRecovery stuck) {
            violations.add(new Violation(Kind.NO_RECOVERY, stuck.getMessage()));
            say(stuck.getMessage());
            clients.stop();
        }
        Collections.sort(recoveries);
        say("Faults: "
                + rounds.stream()
                        .limit(recoveries.size())
                        .flatMap(List::stream)
                        .collect(groupingBy(Fault::type, TreeMap::new, counting())));
        say("Faults of the network that met no connection: " + deployment.network.misses());
        if (!recoveries.isEmpty()) {
            say("Recovery took " + recoveries.get(recoveries.size() / 2) + " ms in the median, and "
                    + recoveries.getLast() + " ms at most. Servers rebuilt: " + operator.rebuilds());
        }
    }

    private void judge(Deployment deployment, List<Operation> history) throws IOException, SQLException {
        Files.write(
                evidence.resolve("history.txt"),
                history.stream().map(Operation::toString).toList());
        Aftermath aftermath = Aftermath.read(deployment.servers());
        say("Acknowledged: "
                + history.stream()
                        .filter(Operation::isAcknowledged)
                        .collect(groupingBy(
                                operation -> operation.effect().getClass().getSimpleName(), TreeMap::new, counting()))
                + ". All: " + history.stream().collect(groupingBy(Operation::outcome, TreeMap::new, counting()))
                + ". Losers on record: " + aftermath.losers().size());
        violations.addAll(Checker.check(history, aftermath));
        // A run in which nothing got through would keep every promise.
        Set<Class<?>> done = history.stream()
                .filter(Operation::isAcknowledged)
                .<Class<?>>map(operation -> operation.effect().getClass())
                .collect(Collectors.toSet());
        Stream.of(
                        Operation.Append.class,
                        Operation.Transfer.class,
                        Operation.Ticket.class,
                        Operation.Overwrite.class,
                        Operation.Create.class,
                        Operation.Read.class)
                .filter(effect -> !done.contains(effect))
                .forEach(effect -> violations.add(
                        new Violation(Kind.NO_RECOVERY, "no " + effect.getSimpleName() + " was acknowledged")));
        for (ProcessNode process : deployment.processes()) {
            // An ERROR line may well report a fault. A stack trace is a mistake of the program's own.
            process.process()
                    .log()
                    .lines()
                    .filter(line -> line.contains("LEAK:")
                            || line.startsWith("Exception in thread")
                            || line.startsWith("\tat io.bdrproxy"))
                    .findFirst()
                    .ifPresent(line -> violations.add(new Violation(Kind.PROCESS_FAILED, process + " logged " + line)));
        }
        say("Violations: " + violations.stream().collect(groupingBy(Violation::kind, TreeMap::new, counting()))
                + ". The evidence is in " + evidence);
        Files.write(
                evidence.resolve("violations.txt"),
                violations.stream().map(Violation::toString).toList());
    }

    private void keepLogs(Deployment deployment) throws IOException {

        for (ProcessNode process : deployment.processes()) {
            Files.writeString(
                    evidence.resolve(process + ".log"), process.process().log());
        }
        for (ServerNode server : deployment.servers()) {
            Files.writeString(
                    evidence.resolve(server + ".log"),
                    server.database().server().log());
        }
        Files.write(evidence.resolve("campaign.log"), diary);
    }

    private void say(String text) {
        diary.add(Instant.now() + " " + text);
        System.out.println(diary.getLast());
    }
}
