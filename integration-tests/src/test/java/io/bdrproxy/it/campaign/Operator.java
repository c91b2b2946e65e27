package io.bdrproxy.it.campaign;

import static java.util.stream.Collectors.joining;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.admin.sandbox.Client;
import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Result;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.awaitility.core.ConditionTimeoutException;

/** Waits for the sites to recover, and steps in at one documented stop alone. */
final class Operator {
    private static final String KEPT_OUT = "transactions that the master lacks";
    private static final AtomicLong MARKERS = new AtomicLong();

    private final Deployment deployment;
    private final Duration patience;
    private final Consumer<String> diary;
    private int rebuilds;

    Operator(Deployment deployment, Duration patience, Consumer<String> diary) {
        this.deployment = deployment;
        this.patience = patience;
        this.diary = diary;
    }

    int rebuilds() {
        return rebuilds;
    }

    void setUp() throws Exception {
        for (ProcessNode proxy : deployment.proxies()) {
            String role = proxy.site().equals(Deployment.PRIMARY) ? "PRIMARY" : "SECONDARY";
            until(proxy + " has links and a role", () -> {
                if (!proxy.operator().rows("ADMIN SHOW BDR LINKS").stream()
                        .map(link -> link.get(1))
                        .toList()
                        .equals(List.of("running", "running"))) {
                    return false;
                }
                proxy.operator().execute("ADMIN SET BDR ROLE " + role);
                return true;
            });
        }
        Shop.create(deployment.proxies().getFirst().app(), Deployment.SITES);
        awaitFlow();
    }

    /**
     * Returns east's master, once a write through each proxy has reached every server and its commits wait for a replica.
     *
     * @param mayStray whether a master may have been lost with commits that no replica had */
    String awaitRecovery(Clients clients, boolean mayStray) throws Exception {
        while (true) {
            awaitFlow();
            Optional<String> stray = keptOut().stream().findFirst();
            if (stray.isEmpty()) {
                var master = new AtomicReference<String>();
                until("east's commits wait for a replica", () -> {
                    deployment.keys().elected().ifPresent(master::set);
                    return master.get() != null
                            && (deployment.keys().mandate().contains("\"alone\":false")
                                    || !keptOut().isEmpty());
                });
                if (keptOut().isEmpty()) {
                    return master.get();
                }
            } else if (!mayStray
                    || Aftermath.catalogue(deployment.server(stray.get()))
                            .toString()
                            .contains(Shop.FORBIDDEN)) {
                throw new NoRecovery(
                        stray.get() + " has transactions that nothing in this round explains\n" + describe());
            } else {
                AutoCloseable noDdl = clients.holdSchema();
                try (noDdl) {
                    rebuild(deployment.server(stray.get()));
                }
            }
        }
    }

    /** A coordinated statement may be lifting its fences after its client has gone. */
    void awaitNoFence() {
        for (ServerNode server : deployment.servers()) {
            until(
                    server + " has no fence",
                    () -> server.root()
                            .rows("SHOW TRIGGERS FROM shop WHERE `Trigger` <> 'noted'")
                            .isEmpty());
        }
    }

    private void awaitFlow() {
        long round = MARKERS.incrementAndGet();
        List<ProcessNode> proxies = deployment.proxies();
        for (ProcessNode proxy : proxies) {
            until(proxy + " takes a write", () -> {
                proxy.app().execute("INSERT IGNORE INTO marker VALUES ('" + round + " " + proxy + "')");
                return true;
            });
        }
        for (ServerNode server : deployment.servers()) {
            until(
                    server + " has a write from each proxy",
                    () -> keptOut().contains(server.name())
                            || server.root()
                                            .rows("SELECT 1 FROM shop.marker WHERE name LIKE '" + round + " %'")
                                            .size()
                                    == proxies.size());
        }
    }

    private List<String> keptOut() throws Exception {
        List<String> names = new ArrayList<>();
        for (String name : Deployment.ELECTORS) {
            if (deployment.keys().report(name).contains(KEPT_OUT)) {
                names.add(name);
            }
        }
        return names;
    }

    /** As the manual has it: with its agent stopped, from a dump of the master. */
    private void rebuild(ServerNode server) throws Exception {
        diary.accept("Rebuilding " + server + ": " + deployment.keys().report(server.name()));
        rebuilds++;
        Node agent = deployment.node(server + "-agent");
        agent.stop();
        boolean mySql = deployment.kind == ServerKind.MYSQL;
        until(server + " is restored from the master", () -> {
            Login master =
                    deployment.server(deployment.keys().elected().orElseThrow()).root();
            Result dump = Command.client(Client.dump(deployment.kind), master)
                    .arguments("--single-transaction", "--databases", "shop", "_bdr")
                    .arguments(
                            mySql
                                    ? new String[] {"--set-gtid-purged=ON", "--source-data=2"}
                                    : new String[] {"--gtid", "--master-data=2"})
                    .run();
            Matcher position =
                    Pattern.compile("SET GLOBAL gtid_slave_pos='.*';").matcher(dump.out());
            String script = "STOP REPLICA; RESET REPLICA ALL; SET sql_log_bin = 0; "
                    + (mySql ? "SET GLOBAL super_read_only = OFF; " : "")
                    + "DROP DATABASE IF EXISTS shop; DROP DATABASE IF EXISTS _bdr; "
                    + (mySql && !master.value("SELECT @@version").startsWith("8.0.")
                            ? "RESET BINARY LOGS AND GTIDS;\n"
                            : "RESET MASTER;\n")
                    + dump.success()
                    + (mySql
                            ? "SET GLOBAL super_read_only = ON;"
                            : position.results().findFirst().orElseThrow().group());
            Command.client(Client.shell(deployment.kind), server.root())
                    .input(script)
                    .run()
                    .success();
            return true;
        });
        agent.start();
        until(
                server + " replicates",
                () -> deployment.keys().report(server.name()).contains("it replicates"));
    }

    private void until(String what, Callable<Boolean> condition) {
        var last = new AtomicReference<Throwable>();
        try {
            await().atMost(patience)
                    .pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(200))
                    .dontCatchUncaughtExceptions()
                    .until(() -> {
                        try {
                            return condition.call();
                        } catch (SQLException | IOException | AssertionError | NoSuchElementException notYet) {
                            last.set(notYet);
                            return false;
                        }
                    });
        } catch (ConditionTimeoutException timeout) {
            throw new NoRecovery("waited " + patience.toSeconds() + " s in vain until " + what
                    + (last.get() == null ? "" : ": " + last.get()) + "\n" + describe());
        }
    }

    private String describe() {
        Map<String, Callable<Object>> facts =
                new TreeMap<>(Map.of("east's master", () -> deployment.keys().mandate()));
        Deployment.ELECTORS.forEach(
                name -> facts.put(name + "'s report", () -> deployment.keys().report(name)));
        for (ServerNode server : deployment.servers()) {
            facts.put(
                    server + "'s links",
                    () -> server.root().rows("SELECT source, state, error, stopped_at, position FROM _bdr.link"));
            facts.put(
                    server + "'s sessions",
                    () -> server.root()
                            .rows(
                                    "SELECT id, user, command, time, state, LEFT(info, 100) FROM information_schema.processlist WHERE command <> 'Sleep'"));
        }
        return facts.entrySet().stream()
                .map(fact -> {
                    try {
                        return fact.getKey() + ": " + fact.getValue().call();
                    } catch (Exception failure) {
                        return fact.getKey() + ": " + failure;
                    }
                })
                .collect(joining("\n"));
    }

    static final class NoRecovery extends RuntimeException {
        private static final long serialVersionUID = 1;

        NoRecovery(String message) {
            super(message);
        }
    }
}
