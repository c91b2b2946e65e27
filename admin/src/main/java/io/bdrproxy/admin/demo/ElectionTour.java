package io.bdrproxy.admin.demo;

import io.bdrproxy.admin.sandbox.Sandbox;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;

/** Changes a weight and kills a master under one client session, and says how to go on. */
record ElectionTour(ElectedDemo demo, Sandbox sandbox, Consumer<String> out) {
    private static final String SERVERS = "ADMIN SHOW BDR SERVERS";

    /** Up to the reason. */
    private static final int COLUMNS = 8;

    void give() throws IOException, SQLException, InterruptedException {
        try (var east = new Console(demo.site(), out)) {
            awaitMaster(east, "e1", 2);
            out.accept("\nThe agents have elected the server with the highest weight, and set up replication:");
            east.show(SERVERS, COLUMNS);
            east.run("INSERT INTO orders (customer, total) VALUES ('Ada', 19.90)");

            out.accept("\nGiving e2 the weight 40 in Consul moves the master, and this session with it:");
            demo.write(demo.read().replace("e2: {master_weight: 20", "e2: {master_weight: 40"));
            awaitMaster(east, "e2", 2);
            east.show(SERVERS, COLUMNS);
            east.run("INSERT INTO orders (customer, total) VALUES ('Grace', 42.00)");

            out.accept("\nKilling e2's database with SIGKILL loses no acknowledged write:");
            demo.server("e2").kill();
            awaitMaster(east, "e1", 1);
            east.show(SERVERS, COLUMNS);
            east.run("INSERT INTO orders (customer, total) VALUES ('Barbara', 8.25)");
            east.show("SELECT * FROM orders");

            out.accept("\nStarted again, e2 catches up and takes over. The document's flag follows:");
            demo.server("e2").start();
            awaitMaster(east, "e2", 2);
            out.accept(demo.read().indent(2).stripTrailing());
        }
        invite();
    }

    private static void awaitMaster(Console east, String name, int replicas) throws SQLException, InterruptedException {
        east.awaitResult(
                SERVERS,
                rows -> rows.stream()
                                .anyMatch(row -> row.getFirst().equals(name)
                                        && row.subList(2, 4).equals(List.of("yes", "master")))
                        && rows.stream()
                                        .filter(row -> row.get(3).equals("replica")
                                                && row.get(6).equals("yes"))
                                        .count()
                                == replicas);
    }

    private void invite() {
        DemoSite site = demo.site();
        out.accept("""

                Try it yourself, from other terminals. Through the proxy:
                %s

                  ADMIN SHOW BDR SERVERS;
                  INSERT INTO orders (customer, total) VALUES ('Edsger', 7.50);
                  SELECT @@port, COUNT(*) FROM orders;

                Make e3 the master, by its weight in the document:
                  curl -s '%s?raw' | sed 's/e3: {master_weight: 10/e3: {master_weight: 50/' | curl -sT - %2$s

                Applications connect to:
                %s

                The status page is at http://%s/
                Ctrl-C stops the site and Consul, and removes their data.""".formatted(site.login(site.client(sandbox, out)), demo.document(), site.url(), site.http()));
    }
}
