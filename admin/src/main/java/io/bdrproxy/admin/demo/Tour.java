package io.bdrproxy.admin.demo;

import static java.util.stream.Collectors.joining;

import io.bdrproxy.admin.sandbox.Client;
import io.bdrproxy.admin.sandbox.Sandbox;
import io.bdrproxy.admin.sandbox.SandboxException;
import io.bdrproxy.admin.sandbox.SearchPath;
import java.sql.SQLException;
import java.util.function.Consumer;

/** Sends a few statements through both proxies, shows their real answers, and says how to go on. */
record Tour(DemoSite eastSite, DemoSite westSite, Sandbox sandbox, Consumer<String> out) {
    private static final String ORDERS = "SELECT * FROM orders";
    private static final String CONFLICTS = "ADMIN SHOW BDR CONFLICTS";

    /** The rest would not fit a terminal. */
    private static final int CONFLICT_COLUMNS = 6;

    void give() throws SQLException, InterruptedException {
        try (var east = new Console(eastSite, out);
                var west = new Console(westSite, out)) {
            showRowsAndDdl(east, west);
            showConflict(east, west);
        }
        invite();
    }

    private void showRowsAndDdl(Console east, Console west) throws SQLException, InterruptedException {
        out.accept("\nBoth sites take writes. The schema is changed at one, the primary:");
        east.run("ADMIN SET BDR ROLE PRIMARY");
        west.run("ADMIN SET BDR ROLE SECONDARY");

        out.accept("\nA row written at either site reaches the other:");
        east.run("INSERT INTO orders (customer, total) VALUES ('Ada', 19.90)");
        west.run("INSERT INTO orders (customer, total) VALUES ('Grace', 42.00)");
        east.awaitSame(ORDERS, west);
        east.show(ORDERS);

        out.accept("\nSo does DDL that other sites can follow:");
        east.run("ALTER TABLE orders ADD COLUMN note TEXT");
        west.awaitSame(ORDERS, east);
        west.show(ORDERS);

        out.accept("\nDDL that would make sites differ is refused:");
        east.run("ALTER TABLE orders DROP COLUMN total");
    }

    private void showConflict(Console east, Console west) throws SQLException, InterruptedException {
        out.accept("\nWith both links paused, each site changes the same row:");
        east.run("ADMIN PAUSE BDR LINK west");
        west.run("ADMIN PAUSE BDR LINK east");
        east.run("UPDATE orders SET note = 'by post' WHERE customer = 'Ada'");
        west.run("UPDATE orders SET note = 'by courier' WHERE customer = 'Ada'");
        east.run("ADMIN RESUME BDR LINK west");
        west.run("ADMIN RESUME BDR LINK east");
        east.awaitSame(ORDERS, west);
        east.awaitRow(CONFLICTS);

        out.accept("\nThe last writer wins at both, and the losing row is kept:");
        east.show(ORDERS);
        west.show(ORDERS);
        east.show(CONFLICTS, CONFLICT_COLUMNS);
    }

    private void invite() {
        String client = client();
        out.accept("""

                Try it yourself, from other terminals. At east:
                %s

                  INSERT INTO orders (customer, total) VALUES ('Edsger', 7.50);
                  CREATE INDEX by_customer ON orders (customer);
                  ADMIN EXPLAIN BDR ALTER TABLE orders ADD UNIQUE (customer);

                At west:
                %s

                  SELECT * FROM orders;
                  ADMIN SHOW BDR DDL;
                  ADMIN SHOW BDR LINKS;

                Applications connect to:
                %s
                %s

                Metrics are at http://%s/metrics and http://%s/metrics
                Ctrl-C stops both sites and removes their databases.""".formatted(
                        login(client, eastSite),
                        login(client, westSite),
                        url(eastSite),
                        url(westSite),
                        eastSite.http(),
                        westSite.http()));
    }

    private static String login(String client, DemoSite site) {
        return "  %s -h %s -P %d -u %s -p%s %s"
                .formatted(
                        client,
                        site.proxy().host(),
                        site.proxy().port(),
                        DemoSite.USER,
                        site.password(),
                        DemoSite.SCHEMA);
    }

    private static String url(DemoSite site) {
        return "  jdbc:mysql://%s/%s?user=%s&password=%s"
                .formatted(site.proxy(), DemoSite.SCHEMA, DemoSite.USER, site.password());
    }

    /** For a machine without {@code mysql}, the client that came with the server. */
    private String client() {
        if (SearchPath.find("mysql").isEmpty()) {
            try {
                return sandbox.command(Client.shell(eastSite.kind())).stream()
                        .map(Tour::quote)
                        .collect(joining(" "));
            } catch (SandboxException noClient) {
                out.accept("\nThis machine has no mysql on its PATH; any MySQL or MariaDB client will do.");
            }
        }
        return "mysql";
    }

    private static String quote(String word) {
        return word.matches("[\\w/.:=+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
