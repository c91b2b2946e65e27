package io.bdrproxy.admin.demo;

import io.bdrproxy.admin.sandbox.Sandbox;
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
        String client = eastSite.client(sandbox, out);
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

                The status pages are at http://%s/ and http://%s/, with metrics under /metrics
                Ctrl-C stops both sites and removes their databases.""".formatted(
                        eastSite.login(client),
                        westSite.login(client),
                        eastSite.url(),
                        westSite.url(),
                        eastSite.http(),
                        westSite.http()));
    }
}
