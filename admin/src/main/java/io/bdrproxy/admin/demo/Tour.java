package io.bdrproxy.admin.demo;

import static java.util.stream.Collectors.joining;

import io.bdrproxy.admin.sandbox.Client;
import io.bdrproxy.admin.sandbox.Sandbox;
import io.bdrproxy.admin.sandbox.SandboxException;
import io.bdrproxy.admin.sandbox.SearchPath;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.Consumer;
import org.apache.commons.text.WordUtils;

/** Sends a few statements through the proxy, shows its real answers, and says how to go on. */
record Tour(DemoSite site, Sandbox sandbox, Consumer<String> out) {
    private static final int REFUSED = 8263;

    void give() throws SQLException {
        String url = "jdbc:mariadb://" + site.proxy() + "/" + DemoSite.SCHEMA + "?sslMode=trust";
        try (Connection connection = DriverManager.getConnection(url, DemoSite.USER, site.password());
                Statement statement = connection.createStatement()) {
            show(statement, "Make this site the primary:", "ADMIN SET BDR ROLE PRIMARY");
            show(statement, "DDL that other sites can follow is allowed:", "ALTER TABLE orders ADD COLUMN note TEXT");
            show(statement, "DDL that would make sites differ is refused:", "ALTER TABLE orders DROP COLUMN total");
        }
        invite();
    }

    private void show(Statement statement, String caption, String sql) throws SQLException {
        out.accept("\n" + caption + "\n  > " + sql + ";");
        try {
            statement.execute(sql);
            out.accept("  OK");
        } catch (SQLException e) {
            if (e.getErrorCode() != REFUSED) {
                throw e;
            }
            String message = String.valueOf(e.getMessage()).replaceFirst("^\\(conn=\\d+\\) ", "");
            String error = "ERROR " + e.getErrorCode() + " (" + e.getSQLState() + "): " + message;
            out.accept("  " + WordUtils.wrap(error, 100, "\n  ", false));
        }
    }

    private void invite() {
        String login = "-h %s -P %d -u %s -p%s %s"
                .formatted(site.proxy().host(), site.proxy().port(), DemoSite.USER, site.password(), DemoSite.SCHEMA);
        out.accept("""

                Try it yourself, from another terminal:
                  mysql %s
                %s
                Or from an application:
                  jdbc:mysql://%s/%s?user=%s&password=%s

                Some things to type:
                  ADMIN EXPLAIN BDR ALTER TABLE orders ADD UNIQUE (customer);
                  ADMIN SHOW BDR DDL;
                  ADMIN SET BDR ROLE SECONDARY;
                  ADMIN UNSET BDR ROLE;

                Metrics are at http://%s/metrics
                Ctrl-C stops the proxy and removes the database.""".formatted(
                login, otherClient(login), site.proxy(), DemoSite.SCHEMA, DemoSite.USER, site.password(), site.http()));
    }

    /** For a machine without {@code mysql}: the client that came with the server. */
    private String otherClient(String login) {
        if (SearchPath.find("mysql").isPresent()) {
            return "";
        }
        try {
            String client = sandbox.command(Client.shell(site.kind())).stream()
                    .map(Tour::quote)
                    .collect(joining(" "));
            return "This machine has no mysql on its PATH, so use:\n  " + client + " " + login + "\n";
        } catch (SandboxException noClient) {
            return "This machine has no mysql on its PATH; any MySQL or MariaDB client will do.\n";
        }
    }

    private static String quote(String word) {
        return word.matches("[\\w/.:=+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
