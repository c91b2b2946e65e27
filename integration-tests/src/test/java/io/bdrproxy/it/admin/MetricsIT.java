package io.bdrproxy.it.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.Queries;
import java.io.IOException;
import java.sql.Connection;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class MetricsIT {
    @Test
    void countsSessionsAndDdlAndFollowsARoleSetElsewhere() throws Exception {
        Proxy other = Proxy.shared(Needs.anyKind());
        Database database = other.database();
        try (Proxy proxy = Proxy.on(database).start()) {
            Map<String, Double> before = scrape(proxy);
            other.root().execute("ADMIN SET BDR ROLE PRIMARY");
            await().untilAsserted(() -> assertThat(scrape(proxy))
                    .containsEntry("bdr_role{role=\"primary\"}", 1.0)
                    .containsEntry("bdr_role{role=\"unset\"}", 0.0));

            Login login = proxy.newSchema();
            try (Connection connection = login.connect()) {
                Queries.execute(connection, "CREATE TABLE t (id INT PRIMARY KEY)", "SELECT 1");
                Queries.failure(connection, "DROP TABLE t");
                Queries.failure(connection, "TRUNCATE t");

                Map<String, Double> during = scrape(proxy);
                assertThat(during)
                        .containsEntry("bdr_ready", 1.0)
                        .containsEntry("bdr_sessions", 1.0)
                        .containsEntry("bdr_ddl_total{decision=\"allowed\"}", 1.0)
                        .containsEntry("bdr_ddl_total{decision=\"refused\"}", 2.0);
                assertThat(during.get("bdr_commands_total")).isGreaterThan(during.get("bdr_commands_inspected_total"));
                assertThat(during.get("process_cpu_seconds_total")).isPositive();
            }

            await().untilAsserted(() -> assertThat(scrape(proxy)).containsEntry("bdr_sessions", 0.0));
            Map<String, Double> after = scrape(proxy);
            assertThat(after.keySet()).as("traffic adds no series").isEqualTo(before.keySet());
            assertThat(after.keySet())
                    .filteredOn(name -> name.startsWith("bdr_sessions_closed_total") && after.get(name) > 0)
                    .singleElement()
                    .asString()
                    .contains("client");
        }
    }

    private static Map<String, Double> scrape(Proxy proxy) throws IOException, InterruptedException {
        return proxy.get("/metrics")
                .body()
                .lines()
                .filter(line -> !line.startsWith("#"))
                .map(line -> line.split(" ", 2))
                .collect(Collectors.toMap(sample -> sample[0], sample -> Double.valueOf(sample[1])));
    }
}
