package io.bdrproxy.it.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.Driver;
import io.bdrproxy.it.harness.Metrics;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.Queries;
import java.sql.Connection;
import org.junit.jupiter.api.Test;

class HeapIT {
    private static final int MEGABYTES = 4;
    private static final int STATEMENTS = 80;

    /** Each is copied to be lexed, and is too large to die young. */
    @Test
    void garbageIsCollectedLongBeforeTheHeapsLimit() throws Exception {
        String statement = "DO '; use " + "x".repeat(MEGABYTES << 20) + "'";
        try (Proxy proxy = Proxy.on(Database.shared(Needs.anyKind()))
                        .environment("BDR_JAVA_OPTS", "-Xmx4g")
                        .start();
                Connection client = proxy.root().connect(Driver.MARIADB, "allowMultiQueries=true")) {
            for (int i = 0; i < STATEMENTS; i++) {
                Queries.execute(client, statement);
            }
            await().untilAsserted(() -> assertThat(Metrics.of(proxy, "jvm_memory_used_bytes"))
                    .isLessThan((MEGABYTES * STATEMENTS / 2) << 20));
        }
    }
}
