package io.bdrproxy.it.scale;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.it.harness.Driver;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.it.verify.VerifyRun;
import io.bdrproxy.it.wire.WireClient;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/** What applications, operators and monitors do at a site all day. Texts differ each time, to fill any cache. */
final class Clients {
    static final String SCHEMA = "soak";
    static final int HOT_ROWS = 50;

    private static final Duration VISITS = Duration.ofMillis(700);
    private static final Duration WRITES = Duration.ofMillis(150);
    private static final int DEADLOCK = 1213;
    private static final List<String> SHOWN = List.of("ROLE", "DDL", "BACKEND", "LINKS", "CONFLICTS");
    private static final List<String> PATHS = List.of("/metrics", "/", "/livez");

    private final Proxy proxy;
    private final Login application;
    private final Login operator;

    Clients(Proxy proxy, Login application, Login operator) {
        this.proxy = proxy;
        this.application = application.through(proxy).in(SCHEMA);
        this.operator = operator.through(proxy);
    }

    static String[] tables() {
        return new String[] {
            "CREATE TABLE hot (id INT PRIMARY KEY, serial BIGINT, note VARCHAR(40))",
            "INSERT INTO hot (id) SELECT n - 1 FROM " + VerifyRun.numbers(HOT_ROWS),
            "CREATE TABLE event (id BIGINT PRIMARY KEY, body LONGBLOB)",
            "CREATE PROCEDURE look(n INT) SELECT * FROM hot WHERE id = n"
        };
    }

    void join(Crowd crowd) {
        crowd.add(
                "plain visits", VISITS, serial -> visit(serial, Driver.MARIADB, "useCompression=" + (serial % 3 == 0)));
        crowd.add("TLS visits", VISITS, serial -> visitByTls(serial, serial % 2 == 0 ? Driver.MYSQL : Driver.MARIADB));
        crowd.add("clients that vanish", VISITS, this::vanish);
        crowd.add("failed logins", VISITS, this::failToLogIn);
        crowd.add("refused DDL and ADMIN", VISITS, this::administer);
        crowd.add("scrapes", VISITS, this::scrape);
        for (Driver driver : Driver.values()) {
            crowd.add("writes of lasting sessions", WRITES, new Writer(driver));
        }
    }

    private void visitByTls(long serial, Driver driver) throws SQLException {
        visit(serial, driver, driver.tls(true));
    }

    private void visit(long serial, Driver driver, String option) throws SQLException {
        try (Connection connection = application.connect(driver, "useServerPrepStmts=true", option)) {
            Queries.execute(connection, "SET @v" + serial + " = 1", "CALL look(" + serial % HOT_ROWS + ")");
            // It is left open, as careless applications leave theirs.
            PreparedStatement select = connection.prepareStatement("SELECT ?, " + serial + " FROM hot");
            select.setString(1, "x".repeat(1000));
            assertThat(Queries.rows(select.executeQuery())).hasSize(HOT_ROWS);
        }
    }

    private void vanish(long serial) throws IOException {
        try (WireClient client = WireClient.dial(application, application.host())) {
            assertThat(client.logIn(application, WireClient.MULTI_STATEMENTS, serial % 4 == 0, "caching_sha2_password")
                            .error())
                    .isEmpty();
            client.execute("BEGIN");
            if (serial % 3 == 0) {
                client.raw(Arrays.copyOf(client.frames(client.query("DO '" + "x".repeat(100_000) + "'"), 0), 70_000));
            } else {
                client.command(client.query("SELECT REPEAT('x', 20000) FROM hot"));
                client.read();
            }
        }
    }

    private void failToLogIn(long serial) throws IOException {
        try (WireClient client = WireClient.dial(application, application.host())) {
            if (serial % 3 == 0) {
                client.read();
            } else {
                Login wrong = application.as(serial % 3 == 1 ? application.user() : "nobody" + serial, "wrong");
                assertThat(client.logIn(wrong, 0, serial % 2 == 0, "caching_sha2_password")
                                .isError())
                        .isTrue();
            }
        }
    }

    private void administer(long serial) throws SQLException {
        String ddl = "ALTER TABLE hot ADD UNIQUE u" + serial + " (note)";
        if (serial % 2 == 0) {
            try (Connection connection = application.connect()) {
                assertThat(Queries.failure(connection, ddl).getErrorCode()).isEqualTo(8263);
            }
        } else {
            operator.execute("ADMIN SHOW BDR " + SHOWN.get((int) (serial % SHOWN.size())));
        }
    }

    private void scrape(long serial) throws IOException, InterruptedException {
        assertThat(proxy.get(PATHS.get((int) (serial % PATHS.size()))).statusCode())
                .isEqualTo(200);
    }

    /** A pooled session, which lasts through switchovers. Its events have keys that never come again. */
    private final class Writer implements Crowd.Step {
        private final Driver driver;
        private Connection connection;
        private long lastEvent;

        Writer(Driver driver) {
            this.driver = driver;
        }

        @Override
        public void take(long serial) throws SQLException {
            if (connection == null || connection.isClosed()) {
                connection = application.connect(driver, "useServerPrepStmts=true");
                connection.setAutoCommit(false);
            }
            try {
                write("UPDATE hot SET serial = ?, note = '" + serial + "' WHERE id = " + serial % HOT_ROWS, serial);
                // Now and then a transaction is large enough for a scratch file.
                write(
                        "INSERT INTO event VALUES (?, REPEAT('x', " + (serial % 500 == 0 ? 1_500_000 : 200) + "))",
                        serial);
                write("DELETE FROM event WHERE id = ?", lastEvent);
                connection.commit();
                lastEvent = serial;
            } catch (SQLException failure) {
                if (failure.getErrorCode() != DEADLOCK) {
                    connection.close();
                    throw failure;
                }
            }
        }

        private void write(String sql, long value) throws SQLException {
            try (PreparedStatement statement = connection.prepareStatement(sql)) {
                statement.setLong(1, value);
                statement.executeUpdate();
            }
        }
    }
}
