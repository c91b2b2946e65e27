package io.bdrproxy.it.election;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.it.harness.Driver;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Clients that write wherever they can, and reconnect after any error. If two servers ever acknowledged writes, one of
 * these tags is missing from the last master.
 */
final class Intruders implements AutoCloseable {
    private static final int MOST_ROUNDS = 20_000;

    final Queue<String> acknowledged = new ConcurrentLinkedQueue<>();
    private final List<Thread> threads = new ArrayList<>();
    private volatile boolean stopped;

    Intruders(List<Login> logins) {
        for (Login login : logins) {
            String name = UUID.randomUUID().toString();
            threads.add(Thread.ofPlatform().daemon().start(() -> write(login, name)));
        }
    }

    /** One at each server, and one at the proxy. */
    static Intruders at(ElectedSite site) {
        return new Intruders(Stream.concat(site.servers.keySet().stream().map(site::direct), Stream.of(site.app()))
                .toList());
    }

    private void write(Login login, String name) {
        for (int round = 0; !stopped && round < MOST_ROUNDS; round++) {
            try (Connection connection = login.connect(Driver.MARIADB, "socketTimeout=15000", "connectTimeout=3000")) {
                for (; !stopped && round < MOST_ROUNDS; round++) {
                    Queries.execute(connection, "INSERT INTO t (tag) VALUES ('" + name + "/" + round + "')");
                    acknowledged.add(name + "/" + round);
                    LockSupport.parkNanos(20_000_000);
                }
            } catch (SQLException refused) {
                LockSupport.parkNanos(200_000_000);
            }
        }
    }

    void awaitProgress(ElectedSite site) {
        int before = acknowledged.size();
        site.until("writes are acknowledged", () -> acknowledged.size() > before + 20);
    }

    /** Stops them, and checks that the server has every write for which they were told OK. */
    void assertAllAt(ElectedSite site, String master) throws Exception {
        awaitProgress(site);
        close();
        assertThat(Set.copyOf(site.tags(master))).containsAll(acknowledged);
    }

    @Override
    public void close() throws InterruptedException {
        stopped = true;
        for (Thread thread : threads) {
            thread.join();
        }
    }
}
