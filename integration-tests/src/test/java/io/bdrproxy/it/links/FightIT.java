package io.bdrproxy.it.links;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshSite;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.it.harness.Thorough;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/** Three sites write a few keys while their processes are killed and the schema grows. */
class FightIT {
    private static final int ROUNDS = Integer.getInteger("bdr.rounds", 4);
    private static final int INSERTS_A_ROUND = 150;

    private final AtomicBoolean over = new AtomicBoolean();
    private final AtomicLong tokens = new AtomicLong();
    private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();

    @EachKind
    @Thorough
    void allEndEqualWithEachInsertOnceAndThenGoQuiet(ServerKind kind) throws Exception {
        try (Mesh mesh = Mesh.of(kind, 3).patience(Duration.ofSeconds(90)).start();
                ExecutorService writers = Executors.newVirtualThreadPerTaskExecutor()) {
            String schema = mesh.newSchema(
                    "CREATE TABLE hot (name VARCHAR(8) COLLATE utf8mb4_general_ci PRIMARY KEY, v INT NOT NULL)",
                    "CREATE TABLE event (id BIGINT AUTO_INCREMENT PRIMARY KEY, token BIGINT NOT NULL)",
                    "CREATE TABLE note (id BIGINT AUTO_INCREMENT PRIMARY KEY, event BIGINT NOT NULL, FOREIGN KEY (event) REFERENCES event (id))",
                    "CREATE TABLE tally (token BIGINT NOT NULL)");
            List<Future<?>> running = new ArrayList<>();
            for (MeshSite site : mesh.sites()) {
                running.add(writers.submit(() -> write(site, schema)));
            }
            try {
                var random = new Random(Long.getLong("bdr.seed", 1));
                for (int round = 0; round < ROUNDS; round++) {
                    int goal = acknowledged.size() + INSERTS_A_ROUND;
                    mesh.east()
                            .in(schema)
                            .execute(
                                    "ALTER TABLE hot ADD c" + round + " INT DEFAULT " + round + " FIRST",
                                    "ALTER TABLE event ADD KEY (token)");
                    Proxy victim = mesh.sites().get(random.nextInt(3)).proxy();
                    victim.kill();
                    mesh.awaitUntil("more is written", () -> acknowledged.size() >= goal);
                    victim.restart();
                }
            } finally {
                over.set(true);
            }
            for (Future<?> writer : running) {
                writer.get();
            }

            mesh.awaitEqual(schema);
            for (String table : List.of("event", "tally")) {
                assertThat(mesh.north().in(schema).rows("SELECT token FROM " + table).stream()
                                .map(List::getFirst)
                                .sorted())
                        .isEqualTo(acknowledged.stream().sorted().toList());
            }
            for (MeshSite site : mesh.sites()) {
                assertThat(site.in(schema).rows("SHOW INDEX FROM event WHERE column_name = 'token'"))
                        .hasSize(ROUNDS);
                assertThat(site.conflicts(schema)).isNotEmpty();
            }
            mesh.awaitQuiet();
        }
    }

    private Void write(MeshSite site, String schema) throws SQLException {
        var random = new Random(site.name().hashCode());
        try (Connection connection = site.direct().in(schema).connect()) {
            connection.setAutoCommit(false);
            while (!over.get()) {
                long token = tokens.incrementAndGet();
                try {
                    // The newest event is often a third site's, which must reach every site before this child does.
                    List<String> parent = Queries.column(connection, "SELECT id FROM event ORDER BY id DESC LIMIT 1");
                    Queries.execute(
                            connection,
                            fight(random),
                            fight(random),
                            "INSERT INTO event (token) VALUES (" + token + ")",
                            "INSERT INTO tally VALUES (" + token + ")");
                    for (String id : parent) {
                        Queries.execute(connection, "INSERT INTO note (event) VALUES (" + id + ")");
                    }
                    connection.commit();
                    acknowledged.add(Long.toString(token));
                } catch (SQLException failure) {
                    assertThat(failure.getErrorCode()).as("%s", failure).isIn(1213, 1412);
                    connection.rollback();
                }
                Queries.execute(connection, "DO SLEEP(0.01)");
            }
        }
        return null;
    }

    private static String fight(Random random) {
        String name = "'" + "abcABC".charAt(random.nextInt(6)) + "'";
        int value = random.nextInt(3);
        return switch (random.nextInt(5)) {
            case 0 -> "DELETE FROM hot WHERE name = " + name;
            case 1 -> "UPDATE IGNORE hot SET name = '" + "abcABC".charAt(random.nextInt(6)) + "' WHERE name = " + name;
            default ->
                "INSERT INTO hot (name, v) VALUES (" + name + ", " + value + ") ON DUPLICATE KEY UPDATE v = " + value;
        };
    }
}
