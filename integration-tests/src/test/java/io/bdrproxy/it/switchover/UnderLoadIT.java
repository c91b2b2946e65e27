package io.bdrproxy.it.switchover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Costly;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Thorough;
import io.bdrproxy.it.harness.Writers;
import io.bdrproxy.it.wire.WireClient;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** What an application sees of a switchover. Times are printed, and not asserted. */
class UnderLoadIT {
    private static Writers switchTwice(Shop shop, int rowsPerTransaction) throws Exception {
        try (var writers = new Writers(shop.app(), rowsPerTransaction)) {
            for (int number = 1; number <= 2; number++) {
                if (number > 1) {
                    shop.pair().rejoin();
                }
                writers.awaitProgress();
                writers.longestWaitNanos.set(0);
                shop.pair().switchOver();
                String line = shop.watched().awaitSwitchover(number);
                writers.awaitProgress();
                System.out.println(line + "; longest wait "
                        + Duration.ofNanos(writers.longestWaitNanos.get()).toMillis() + " ms");
            }
            return writers;
        }
    }

    @EachKind
    void autocommitWritersNoticeNothing(ServerKind kind) throws Exception {
        try (Shop shop = Shop.open(kind, "15s")) {
            Writers writers = switchTwice(shop, 1);
            assertThat(writers.errors).isEmpty();
            assertThat(shop.tagsOnSuccessor()).containsExactlyInAnyOrderElementsOf(writers.acknowledged);
            assertThat(shop.watched().switchovers()).allMatch(line -> line.contains("closed: 0"));
        }
    }

    @Costly(ServerKind.MARIADB)
    @EachKind
    void onlyOpenTransactionsFailAndTheyFailWhole(ServerKind kind) throws Exception {
        try (Shop shop = Shop.open(kind, "15s")) {
            Writers writers = switchTwice(shop, 3);
            assertThat(writers.errors).hasSizeLessThanOrEqualTo(2 * Writers.COUNT);
            assertThat(writers.errors).extracting(SQLException::getSQLState).isSubsetOf("40001");
            assertThat(shop.tagsOnSuccessor()).containsExactlyInAnyOrderElementsOf(writers.acknowledged);
        }
    }

    @Costly(ServerKind.MARIADB)
    @EachKind
    void aCrashFailsOnlyWhatWasInFlightAndDoublesNothing(ServerKind kind) throws Exception {
        try (Shop shop = Shop.open(kind, "15s")) {
            var writers = new Writers(shop.app(), 1);
            try (writers) {
                writers.awaitProgress();
                shop.crash();
                System.out.println(shop.watched().awaitSwitchover(1));
                writers.awaitProgress();
            }
            assertThat(writers.errors).hasSizeLessThanOrEqualTo(Writers.COUNT);
            assertThat(shop.tagsOnSuccessor()).doesNotHaveDuplicates();
        }
    }

    @Costly(ServerKind.MYSQL)
    @EachKind
    @Thorough
    void aThousandSessionsMove(ServerKind kind) throws Exception {
        List<WireClient> clients = new ArrayList<>();
        try (Shop shop = Shop.open(kind, "15s")) {
            for (int i = 0; i < 1000; i++) {
                clients.add(shop.connect("SET NAMES utf8mb4", "SET time_zone = '+0" + i % 10 + ":00'"));
            }
            shop.pair().switchOver();
            await().until(() -> shop.watched().metric("bdr_switchovers_total") == 1);
            long switched = System.nanoTime();
            await().atMost(Duration.ofMinutes(2))
                    .until(() -> shop.watched().metric("bdr_switchover_sessions_moved_total") == 1000);
            assertThat(shop.watched().metric("bdr_switchover_sessions_closed_total"))
                    .isZero();
            System.out.println(kind + " moved 1,000 sessions in "
                    + Duration.ofNanos(System.nanoTime() - switched).toMillis() + " ms");

            String server = shop.successor().value("SELECT @@server_id");
            List<String> threads = new ArrayList<>();
            for (int i = 0; i < clients.size(); i++) {
                assertThat(clients.get(i).value("SELECT CONCAT(@@server_id, @@time_zone)"))
                        .isEqualTo(server + "+0" + i % 10 + ":00");
                threads.add(clients.get(i).value("SELECT CONNECTION_ID()"));
            }
            assertThat(threads)
                    .doesNotContainAnyElementsOf(clients.stream()
                            .map(client -> "" + client.connectionId())
                            .collect(Collectors.toSet()));
        } finally {
            for (WireClient client : clients) {
                client.close();
            }
        }
    }
}
