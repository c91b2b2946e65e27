package io.bdrproxy.it.links;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.MeshConfiguration;
import io.bdrproxy.it.harness.MeshServer;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.ProxyConfiguration;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.it.harness.ShownLink;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.awaitility.core.ConditionTimeoutException;

/** A link with {@code ddl: all} that carries the schema {@code shop}, with the account that the docs give it and no process at its source. */
final class Migration implements AutoCloseable {
    static final String PAGE = "migration.md";

    private final Database source;
    private final Database target;
    private final ProxyConfiguration configuration;
    private Proxy proxy;

    /** @param settings more keys of the link */
    Migration(Database source, Database target, Map<String, Object> settings) throws IOException, SQLException {
        this.source = source;
        this.target = target;
        source.root().execute(Manual.statements(PAGE, "CREATE USER"));
        MeshServer.prepare(target, false);
        Map<String, Object> link = new HashMap<>(MeshConfiguration.linkFrom("old", source));
        link.putAll(Map.of("user", "migration", "password", "a-password", "ddl", "all", "include", List.of("shop.*")));
        link.putAll(settings);
        configuration = Proxy.on(target).set("site", "new").set("links", List.of(link));
    }

    ProxyConfiguration configuration() {
        return configuration;
    }

    /** Starts the process, and waits until its link shows. */
    Proxy launch() {
        proxy = configuration.launch();
        proxy.awaitLive();
        awaitLink("shows", link -> true);
        return proxy;
    }

    Login from() {
        return source.root().in("shop");
    }

    Login to() {
        return target.root().in("shop");
    }

    void admin(String statement) throws SQLException {
        proxy.root().execute(statement);
    }

    /** Returns the error, once it holds the text. */
    String awaitStopped(String text) {
        proxy.expectError(text);
        return awaitLink(
                        "has stopped, saying '" + text + "'",
                        link -> link.state().equals("stopped") && link.error().contains(text))
                .error();
    }

    void awaitCaughtUp() throws SQLException {
        GtidPosition logged = GtidPosition.parse(source.root()
                .value(source.kind() == ServerKind.MARIADB ? "SELECT @@gtid_binlog_pos" : "SELECT @@gtid_executed"));
        awaitLink(
                "is at " + logged,
                link -> link.position() != null
                        && GtidPosition.parse(link.position()).containsAll(logged));
    }

    /** Waits until the target has no session of the test in the schema: one that was closed may linger for a moment. */
    void awaitNoClient() {
        await().pollDelay(Duration.ZERO)
                .until(() -> target.root()
                        .rows("SELECT 1 FROM information_schema.processlist WHERE db = 'shop' AND user = 'root'")
                        .isEmpty());
    }

    private ShownLink awaitLink(String what, Predicate<ShownLink> condition) {
        var seen = new AtomicReference<ShownLink>();
        try {
            await().atMost(Duration.ofMinutes(1))
                    .pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(50))
                    .ignoreExceptionsInstanceOf(SQLException.class)
                    .until(() -> {
                        proxy.root().rows("ADMIN SHOW BDR LINKS").forEach(row -> seen.set(ShownLink.of(row)));
                        return seen.get() != null && condition.test(seen.get());
                    });
        } catch (ConditionTimeoutException timeout) {
            throw new AssertionError(
                    "waited in vain until the link " + what + ": " + seen.get() + "\n" + proxy.log(), timeout);
        }
        return seen.get();
    }

    /** Waits for the link, then compares the tables' names, columns and rows, as a client reads them. */
    void awaitEqual() throws SQLException {
        awaitCaughtUp();
        try (Connection old = from().connect();
                Connection current = to().connect()) {
            String tables =
                    "SELECT table_name FROM information_schema.tables WHERE table_schema = 'shop' AND table_type <> 'SEQUENCE'";
            assertThat(Queries.column(current, tables))
                    .isNotEmpty()
                    .containsExactlyInAnyOrderElementsOf(Queries.column(old, tables));
            for (String table : Queries.column(old, tables)) {
                String columns = "SHOW COLUMNS FROM " + table;
                List<String> names = Queries.column(old, columns);
                assertThat(Queries.column(current, columns)).as(table).isEqualTo(names);
                assertThat(rows(current, table, names)).as(table).isEqualTo(rows(old, table, names));
            }
        }
    }

    /** Columns named {@code doc} hold JSON, which the MySQL end of the two spells in its own way. */
    private List<String> rows(Connection connection, String table, List<String> columns) throws SQLException {
        String values =
                columns.stream().map(column -> "CONCAT(`" + column + "`)").collect(joining(", "));
        List<List<String>> rows = Queries.rows(connection, "SELECT " + values + " FROM " + table);
        int document = columns.indexOf("doc");
        if (document >= 0 && source.kind() != target.kind()) {
            try (Connection mysql =
                    (source.kind() == ServerKind.MYSQL ? source : target).root().connect()) {
                for (List<String> row : rows) {
                    if (row.get(document) != null) {
                        row.set(
                                document,
                                Queries.value(
                                        mysql,
                                        "SELECT CAST(_utf8mb4 X'"
                                                + HexFormat.of()
                                                        .formatHex(row.get(document)
                                                                .getBytes(UTF_8)) + "' AS JSON)"));
                    }
                }
            }
        }
        return rows.stream().map(List::toString).sorted().toList();
    }

    /** Leaves both servers fit for another migration. */
    @Override
    public void close() throws SQLException {
        try {
            if (proxy != null) {
                proxy.close();
            }
        } finally {
            source.root().execute("SET GLOBAL read_only = OFF", "DROP DATABASE IF EXISTS shop", "DROP USER migration");
            target.root().execute("DROP DATABASE IF EXISTS shop", "DROP DATABASE IF EXISTS _bdr");
        }
    }
}
