package io.bdrproxy.it.benchmark;

import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** One way to run sysbench. */
record Load(String name, List<String> arguments) {
    static final int ROWS = 100_000;
    static final List<String> TABLE = List.of("--table-size=" + ROWS, "--rand-type=uniform");

    /** An account that cannot log in without TLS, so that a load cannot quietly go without. */
    static final String TLS_USER = "encrypted";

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

    static Load pointSelects(int clients) {
        return oltp("oltp_point_select", false, clients);
    }

    static List<Load> overTls() {
        return CLIENTS.stream()
                .map(clients -> pointSelects(clients).with(List.of("--mysql-ssl=on", "--mysql-user=" + TLS_USER)))
                .toList();
    }

    static List<Load> largeResults() {
        return List.of(
                script("rows of 200 bytes", "query.lua", "--query=SELECT * FROM sbtest1"),
                script("rows of 10 KB", "query.lua", "--query=SELECT REPEAT('x', 10000) FROM sbtest1 LIMIT 2000"));
    }

    static List<Load> batchedInserts() {
        return List.of(
                script("statements of 1 MB", "insert.lua", "--stop=,"),
                script("the same with 10,000 semicolons", "insert.lua", "--stop=;"));
    }

    static List<Load> reconnecting() {
        return Stream.of(1, 8)
                .map(clients -> script(clients(clients), "reconnect.lua", "--threads=" + clients))
                .toList();
    }

    private static Load oltp(String test, boolean prepared, int clients) {
        String name = test + (prepared ? ", prepared, " : ", text, ") + clients(clients);
        return new Load(name, List.of(test, "--threads=" + clients, "--db-ps-mode=" + (prepared ? "auto" : "disable")))
                .with(TABLE);
    }

    private static Load script(String name, String file, String... arguments) {
        try {
            return new Load(
                            name,
                            List.of(Path.of(Load.class.getResource(file).toURI())
                                    .toString()))
                    .with(List.of(arguments));
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String clients(int count) {
        return count + (count == 1 ? " client" : " clients");
    }

    private Load with(List<String> more) {
        return new Load(name, Stream.concat(arguments.stream(), more.stream()).toList());
    }
}
