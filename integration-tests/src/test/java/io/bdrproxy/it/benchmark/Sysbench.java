package io.bdrproxy.it.benchmark;

import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Running;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One way to run sysbench. An empty {@code user} stands for root. */
record Sysbench(String name, List<String> arguments, String user, boolean tls) implements Load {
    static final List<String> TABLE = List.of("--table-size=" + ROWS, "--rand-type=uniform");

    /** An account with {@code mysql_native_password}, and its twin that needs TLS. */
    static final String NATIVE_USER = "native";

    private static final List<Integer> CLIENTS = List.of(1, 32);

    static List<Load> oltp() {
        List<Load> loads = new ArrayList<>();
        for (String test : List.of("oltp_point_select", "oltp_read_write")) {
            for (boolean prepared : List.of(false, true)) {
                CLIENTS.forEach(clients -> loads.add(oltp(test, prepared, clients)));
            }
        }
        return loads;
    }

    static Sysbench pointSelects(int clients) {
        return oltp("oltp_point_select", false, clients);
    }

    static List<Load> pointSelects() {
        return CLIENTS.stream().<Load>map(Sysbench::pointSelects).toList();
    }

    static List<Load> overTls() {
        return CLIENTS.stream()
                .<Load>map(clients -> pointSelects(clients).encrypted())
                .toList();
    }

    static List<Load> largeResults() {
        return List.of(
                script("rows of 200 bytes", "query.lua", "--query=SELECT * FROM sbtest1"),
                script("rows of 10 KB", "query.lua", "--query=SELECT REPEAT('x', 10000) FROM sbtest1 LIMIT 2000"));
    }

    static List<Load> batchedInserts() {
        return List.of(
                script("statements of 10 KB", "insert.lua", "--rows=100"),
                script("statements of 1 MB", "insert.lua", "--rows=10000"),
                script("statements of 1 MB, with 10,000 semicolons", "insert.lua", "--rows=10000", "--stop=;"));
    }

    /** @param users by their way to log in; an empty name stands for root */
    static List<Load> logins(Map<String, String> users) {
        List<Load> loads = new ArrayList<>();
        for (boolean tls : List.of(false, true)) {
            users.forEach((method, user) -> {
                for (int clients : user.isEmpty() ? List.of(1, 8) : List.of(8)) {
                    String name = method + (tls ? ", TLS, " : ", plain, ") + clients(clients);
                    Sysbench load =
                            new Sysbench(name, List.of(file("reconnect.lua"), "--threads=" + clients), user, false);
                    loads.add(tls ? load.encrypted() : load);
                }
            });
        }
        return loads;
    }

    private Sysbench encrypted() {
        return new Sysbench(name, arguments, user, true);
    }

    /** The same work, for a route that adds the TLS itself. */
    Sysbench plain() {
        return new Sysbench(name, arguments, user, false);
    }

    @Override
    public Clients start(Login login, Path directory) {
        String account = tls ? user + TLS_USER : user;
        Running running = command(account.isEmpty() ? login : login.as(account, login.password()), directory)
                .arguments(arguments.toArray(String[]::new))
                .arguments("--mysql-ssl=" + (tls ? "on" : "off"), "--time=120", "run")
                .start();
        running.awaitUntil("sysbench has logged in", () -> running.out().contains("Threads started!"));
        return () -> {
            try (running) {
                if (!running.isAlive()) {
                    throw new IllegalStateException("sysbench failed:\n" + running.out());
                }
            }
        };
    }

    static Command command(Login login, Path directory) {
        return Command.tool(
                        "sysbench",
                        "--db-driver=mysql",
                        "--mysql-host=" + login.host(),
                        "--mysql-port=" + login.port(),
                        "--mysql-user=" + login.user(),
                        "--mysql-password=" + login.password(),
                        "--mysql-db=" + login.schema())
                .directory(directory);
    }

    private static Sysbench oltp(String test, boolean prepared, int clients) {
        String name = test + (prepared ? ", prepared, " : ", text, ") + clients(clients);
        Stream<String> own = Stream.of(test, "--threads=" + clients, "--db-ps-mode=" + (prepared ? "auto" : "disable"));
        return new Sysbench(name, Stream.concat(own, TABLE.stream()).toList(), "", false);
    }

    private static Sysbench script(String name, String script, String... arguments) {
        return new Sysbench(
                name,
                Stream.concat(Stream.of(file(script)), Stream.of(arguments)).toList(),
                "",
                false);
    }

    private static String file(String script) {
        try {
            return Path.of(Sysbench.class.getResource(script).toURI()).toString();
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String clients(int count) {
        return count + (count == 1 ? " client" : " clients");
    }
}
