package io.bdrproxy.it.benchmark;

import static org.awaitility.Awaitility.await;

import io.bdrproxy.admin.sandbox.Loopback;
import io.bdrproxy.admin.sandbox.Scratch;
import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.ProxyConfiguration;
import io.bdrproxy.it.harness.Running;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.Callable;

/** From the command until it serves: the proxy with and without its AOT cache, beside HAProxy and a JVM that does nothing. */
final class Start {
    private Start() {}

    static Table take(Benches benches) throws Exception {
        var table = new Table("Start-up", "From the command until", "ms", "Range");
        int rounds = benches.plan().rounds();
        try (Database database = benches.server();
                Scratch scratch = Scratch.create()) {
            add(table, "bdr-proxy has logged in a client", rounds, () -> proxy(database, ""));
            // The launcher leaves its cache out for any option about class sharing, and this one is the default.
            add(table, "the same with no AOT cache", rounds, () -> proxy(database, "-Xshare:auto"));
            add(table, "HAProxy has logged in a client", rounds, () -> haproxy(database, scratch));
            add(table, "`java -version` has ended", rounds, Start::java);
        }
        return table;
    }

    private static void add(Table table, String name, int rounds, Callable<Double> sample) throws Exception {
        sample.call();
        var millis = new Series();
        for (int round = 0; round < rounds; round++) {
            millis.add(sample.call());
        }
        table.add(name, millis.median(), "%.0f–%.0f".formatted(millis.lowest(), millis.highest()));
    }

    private static double proxy(Database database, String options) throws Exception {
        ProxyConfiguration configuration =
                Proxy.on(database).environment("BDR_JAVA_OPTS", options).createServiceAccount();
        long start = System.nanoTime();
        try (Proxy proxy = configuration.launch()) {
            return millisUntilLogin(start, proxy.root());
        }
    }

    private static double haproxy(Database database, Scratch scratch) throws Exception {
        int port = Loopback.freePort();
        Command command = Route.haproxyCommand(database, port, scratch);
        Login root = database.root();
        long start = System.nanoTime();
        try (Running unused = command.start()) {
            return millisUntilLogin(start, new Login(root.host(), port, root.user(), root.password(), root.schema()));
        }
    }

    private static double java() {
        long start = System.nanoTime();
        Command.of(Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-version")
                .run()
                .success();
        return (System.nanoTime() - start) / 1e6;
    }

    private static double millisUntilLogin(long start, Login login) {
        await().atMost(Duration.ofMinutes(1))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .pollInSameThread()
                .ignoreExceptionsInstanceOf(SQLException.class)
                .until(() -> login.value("SELECT 1").equals("1"));
        return (System.nanoTime() - start) / 1e6;
    }
}
