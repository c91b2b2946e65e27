package io.bdrproxy.it.links;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/** Customers' writes at any number of sites, which go on through switchovers, and remember what was acknowledged. */
final class Traffic implements AutoCloseable {
    static final String SCHEMA = "shop";
    private static final int PROGRESS = 15;

    private final AtomicLong tokens = new AtomicLong();
    private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();
    private final List<Writer> writers = new ArrayList<>();
    private volatile boolean fights;
    private volatile SQLException lastFailure;

    /** A tally has no key, so a transaction that is applied twice shows there. */
    static void createSchema(Login root) throws SQLException {
        root.execute(
                "CREATE DATABASE " + SCHEMA,
                "USE " + SCHEMA,
                "CREATE TABLE hot (id CHAR(1) PRIMARY KEY, v BIGINT NOT NULL)",
                "CREATE TABLE pinned (id INT PRIMARY KEY, v VARCHAR(20) NOT NULL)",
                "CREATE TABLE event (id BIGINT AUTO_INCREMENT PRIMARY KEY, token BIGINT NOT NULL)",
                "CREATE TABLE tally (token BIGINT NOT NULL)",
                "INSERT INTO pinned VALUES (1, ''), (2, ''), (3, ''), (4, '')");
    }

    /** From now on, every transaction also writes one of a few rows that all sites write. */
    Traffic fighting() {
        fights = true;
        return this;
    }

    void start(Login site) {
        var writer = new Writer(site.in(SCHEMA));
        writers.add(writer);
        writer.thread.start();
    }

    /** Waits until every writer has had more transactions acknowledged. */
    void awaitMore() {
        for (Writer writer : writers) {
            long goal = writer.commits.get() + PROGRESS;
            await().atMost(Duration.ofMinutes(1))
                    .pollInterval(Duration.ofMillis(25))
                    .untilAsserted(() -> assertThat(writer.commits.get())
                            .as("commits, after %s", lastFailure)
                            .isGreaterThanOrEqualTo(goal));
        }
    }

    void assertEachInsertOnce(Login site) throws SQLException {
        for (String table : List.of("event", "tally")) {
            List<String> found = site.in(SCHEMA).rows("SELECT token FROM " + table).stream()
                    .map(List::getFirst)
                    .toList();
            assertThat(found).doesNotHaveDuplicates();
            assertThat(acknowledged.stream().filter(Predicate.not(Set.copyOf(found)::contains)))
                    .as("lost from %s", table)
                    .isEmpty();
        }
    }

    void stop() {
        writers.forEach(writer -> writer.over = true);
        writers.forEach(writer ->
                await().atMost(Duration.ofMinutes(1)).pollDelay(Duration.ZERO).until(() -> !writer.thread.isAlive()));
        writers.clear();
    }

    @Override
    public void close() {
        stop();
    }

    private final class Writer {
        final AtomicLong commits = new AtomicLong();
        final Thread thread;
        volatile boolean over;

        Writer(Login site) {
            thread = Thread.ofPlatform().daemon().unstarted(() -> {
                while (!over) {
                    try (Connection connection = site.connect()) {
                        write(connection);
                    } catch (SQLException failure) {
                        lastFailure = failure;
                        LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
                    }
                }
            });
        }

        private void write(Connection connection) throws SQLException {
            while (!over) {
                long token = tokens.incrementAndGet();
                Queries.execute(connection, "BEGIN");
                if (fights) {
                    Queries.execute(
                            connection,
                            token % 7 == 0
                                    ? "DELETE FROM hot WHERE id = '" + token % 3 + "'"
                                    : "INSERT INTO hot VALUES (" + token % 3 + ", " + token
                                            + ") ON DUPLICATE KEY UPDATE v = " + token);
                }
                Queries.execute(
                        connection,
                        "INSERT INTO event (token) VALUES (" + token + ")",
                        "INSERT INTO tally VALUES (" + token + ")",
                        "COMMIT");
                acknowledged.add(Long.toString(token));
                commits.incrementAndGet();
                Queries.execute(connection, "DO SLEEP(0.03)");
            }
        }
    }
}
