package io.bdrproxy.it.switchover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.ProxyConfiguration;
import io.bdrproxy.it.harness.ReplicatedPair;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A proxy in front of a pair, as an operator sees it. */
record Watched(ReplicatedPair pair, Proxy proxy) implements AutoCloseable {
    static Watched start(ReplicatedPair pair, ProxyConfiguration configuration) throws SQLException {
        var watched = new Watched(pair, configuration.start());
        pair.awaitReplica();
        return watched;
    }

    Login admin() {
        return pair.admin().through(proxy);
    }

    /** {@code ADMIN SHOW BDR BACKEND}, on a new connection. */
    Map<String, String> backend() throws SQLException {
        try (Connection connection = admin().connect();
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery("ADMIN SHOW BDR BACKEND")) {
            assertThat(result.next()).isTrue();
            Map<String, String> row = new HashMap<>();
            for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                row.put(result.getMetaData().getColumnLabel(column), result.getString(column));
            }
            return row;
        }
    }

    double metric(String series) throws IOException, InterruptedException {
        return proxy.get("/metrics")
                .body()
                .lines()
                .filter(line -> line.startsWith(series + " "))
                .mapToDouble(line -> Double.parseDouble(line.substring(series.length())))
                .findFirst()
                .orElse(Double.NaN);
    }

    void awaitState(String state) {
        await(state).until(() -> metric("bdr_backend_state{state=\"" + state + "\"}") == 1);
    }

    void awaitUnready(String reason) {
        await().ignoreExceptions()
                .untilAsserted(() -> assertThat(proxy.get("/readyz"))
                        .returns(503, HttpResponse::statusCode)
                        .extracting(HttpResponse::body)
                        .asString()
                        .contains(reason));
    }

    void awaitLog(String text) {
        await().untilAsserted(() -> assertThat(proxy.log()).contains(text));
    }

    /** Waits for the log's line about this switchover, counted from 1, and returns it. */
    String awaitSwitchover(int number) {
        await().untilAsserted(() -> assertThat(switchovers()).as(proxy.log()).hasSize(number));
        return switchovers().getLast();
    }

    List<String> switchovers() {
        return proxy.log()
                .lines()
                .filter(line -> line.contains("Switchover from"))
                .toList();
    }

    void assertNewConnectionsReach(Database server) throws SQLException {
        assertThat(admin().value("SELECT @@server_id")).isEqualTo(server.root().value("SELECT @@server_id"));
        assertThat(backend())
                .containsEntry("ADDRESS", server.server().address().toString())
                .containsEntry("STATE", "open");
    }

    @Override
    public void close() {
        proxy.close();
    }
}
