package io.bdrproxy.it.election;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.admin.sandbox.Certificates;
import io.bdrproxy.admin.sandbox.Loopback;
import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.admin.sandbox.ServerOptions;
import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.DnsServer;
import io.bdrproxy.it.harness.Driver;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.GuardedConsul;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.it.harness.ReplicatedPair;
import io.bdrproxy.it.harness.Thorough;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With no agents, a proxy follows the document's flag. */
class DocumentIT {
    private static final String SERVERS = "ADMIN SHOW BDR SERVERS";
    private static final String VALID = "bdr_consul_document_valid";
    private static final String REACHABLE = "bdr_consul_reachable";

    private static GuardedConsul consul;

    @TempDir
    private Path directory;

    @BeforeAll
    static void startConsul() {
        consul = new GuardedConsul();
    }

    @AfterAll
    static void stopConsul() {
        if (consul != null) {
            consul.close();
        }
    }

    @Test
    void aChangeAppliesWithNoRestartAndABadOneIsReportedWhileTheLastGoodStays() throws Exception {
        ReplicatedPair pair = ReplicatedPair.fresh(Needs.anyKind());
        Address first = pair.master().server().address();
        Address second = pair.replica().server().address();
        String key = "teams/db/shop/config";
        String token = consul.token(GuardedConsul.followerRules("teams/db/shop"));
        consul.put(key, document(first, true, second, false));
        Login admin = pair.admin();
        try (Proxy proxy = consul.followedBy(Proxy.on(pair.master()), "shop", token)
                        .set("consul.kv_prefix", "teams/db")
                        .set(
                                "consul.addresses",
                                List.of("https://" + Loopback.HOST + ":" + Loopback.freePort(), consul.https()))
                        .set("accounts", List.of(Map.of("user", admin.user(), "password", admin.password())))
                        .start();
                Connection session = admin.through(proxy).connect()) {
            assertThat(Queries.value(session, "SELECT @@bind_address")).isEqualTo(first.host());
            assertThat(Queries.rows(session, SERVERS))
                    .containsExactly(
                            Arrays.asList(
                                    "e1",
                                    first.toString(),
                                    "yes",
                                    "no agent",
                                    "0",
                                    null,
                                    "no",
                                    "the document names e1",
                                    ""),
                            Arrays.asList("e2", second.toString(), "no", "no agent", "7", null, "no", "", ""));

            Map<String, String> mistakes = Map.of(
                    "a site cannot have two masters",
                    document(first, true, second, true),
                    "the document holds no password",
                    document(first, false, second, true) + "password: hunter2",
                    "not valid YAML",
                    "sites: {east");
            for (Map.Entry<String, String> mistake : mistakes.entrySet()) {
                consul.put(key, mistake.getValue());
                await().until(() -> proxy.log().contains(mistake.getKey()));
                assertThat(Queries.rows(session, SERVERS))
                        .hasSize(2)
                        .allMatch(row -> row.getLast().contains(mistake.getKey()));
                assertThat(metric(proxy, VALID)).isZero();
                assertThat(admin.through(proxy).value("SELECT @@bind_address")).isEqualTo(first.host());
            }

            pair.demote();
            pair.promote();
            consul.put(key, document(first, false, second, true));
            await().until(() -> Queries.value(session, "SELECT @@bind_address").equals(second.host()));
            assertThat(Queries.rows(session, SERVERS).getLast())
                    .contains("e2", "yes", "the document names e2")
                    .endsWith("");
            assertThat(metric(proxy, VALID)).isOne();
            assertThat(proxy.log()
                            + proxy.get("/metrics").body()
                            + proxy.get("/").body())
                    .doesNotContain(token, "hunter2");
        }
    }

    @Test
    @Thorough
    void aWrongTokenIsNamedAndNotShownAndANewOneNeedsNoRestart() throws Exception {
        Database database = Database.shared(Needs.anyKind());
        consul.put("bdr/tokens/config", document(database.server().address()));
        String unknown = UUID.randomUUID().toString();
        // Consul leaves out of a listing what a token may not read, as if the site had no agents.
        String narrow = consul.token("key_prefix \"bdr/tokens/config\" { policy = \"read\" }");
        String right = consul.token(GuardedConsul.followerRules("bdr/tokens"));
        Path file = Files.writeString(directory.resolve("token"), unknown);
        try (Proxy proxy = consul.followedBy(Proxy.on(database), "tokens", null)
                .set("consul.token_file", file)
                .createServiceAccount()
                .launch()) {
            awaitUnready(proxy, "ACL not found; check consul.token");
            await().until(() -> proxy.log().contains("ACL not found"));
            assertThat(metric(proxy, REACHABLE)).isZero();

            Files.writeString(file, narrow);
            await().until(() -> metric(proxy, VALID) == 1);
            awaitUnready(proxy, "Permission denied; check consul.token");

            Files.writeString(file, right + "\n");
            proxy.awaitReady();
            assertThat(proxy.log()).doesNotContain(unknown, narrow, right);
        }
    }

    @Test
    @Thorough
    void aCertificateFromAnotherAuthorityIsRefused() throws Exception {
        Database database = Database.shared(Needs.anyKind());
        consul.put("bdr/trust/config", document(database.server().address()));
        try (Proxy proxy = consul.followedBy(
                        Proxy.on(database), "trust", consul.token(GuardedConsul.followerRules("bdr/trust")))
                .set("consul.tls.ca", Certificates.create(directory).authority())
                .launch()) {
            awaitUnready(proxy, "check consul.tls.ca");
            await().until(() -> proxy.log().contains("failed in TLS"));
        }
    }

    @Test
    @Thorough
    void aProxyWaitsForItsDocumentAndServesOnWithoutConsul() throws Exception {
        Database database = Database.shared(Needs.anyKind());
        try (Proxy proxy = consul.followedBy(
                        Proxy.on(database), "late", consul.token(GuardedConsul.followerRules("bdr/late")))
                .createServiceAccount()
                .launch()) {
            awaitUnready(proxy, "Consul has no key bdr/late/config");
            consul.put("bdr/late/config", document(database.server().address()));
            proxy.awaitReady();

            consul.server().kill();
            try {
                await().until(() -> metric(proxy, REACHABLE) == 0);
                assertThat(proxy.root().rows(SERVERS).getFirst().getLast()).contains("cannot be connected to");
                await().until(() -> proxy.log().contains("cannot be connected to"));
            } finally {
                consul.server().start();
            }
            consul.put("bdr/late/config", document(database.server().address()).replace("e1", "renamed"));
            await().until(() -> proxy.root().rows(SERVERS).getFirst().getFirst().equals("renamed"));
            assertThat(metric(proxy, REACHABLE)).isOne();
        }
    }

    @EachKind
    @Thorough
    void aServersCertificateIsVerifiedAgainstItsNameInTheDocument(ServerKind kind) throws Exception {
        Certificates files = Certificates.create(directory, "e1.east.test");
        String cluster = "names-" + kind.name();
        try (var dns = new DnsServer();
                Database database = Database.start(
                        kind,
                        ServerOptions.DEFAULT.with(
                                "--skip-name-resolve",
                                "--ssl-ca=" + files.authority(),
                                "--ssl-cert=" + files.certificate(),
                                "--ssl-key=" + files.key()))) {
            int port = database.server().address().port();
            dns.point("e1.east.test", Loopback.HOST);
            dns.point("other.east.test", Loopback.HOST);
            consul.put("bdr/" + cluster + "/config", document(new Address("other.east.test", port)));
            try (Proxy proxy = consul.followedBy(
                            Proxy.on(database), cluster, consul.token(GuardedConsul.followerRules("bdr/" + cluster)))
                    .set("dns.servers", dns.setting())
                    .set("backend.tls.ca", files.authority())
                    .createServiceAccount()
                    .launch()) {
                awaitUnready(proxy, "\"other.east.test\"");

                consul.put("bdr/" + cluster + "/config", document(new Address("e1.east.test", port)));
                proxy.awaitReady();
                try (Connection session = proxy.root().connect(Driver.MARIADB, "sslMode=trust")) {
                    assertThat(Queries.rows(session, "SHOW SESSION STATUS LIKE 'Ssl_cipher'")
                                    .getFirst()
                                    .getLast())
                            .isNotEmpty();
                }
            }
        }
    }

    private static void awaitUnready(Proxy proxy, String reason) {
        proxy.awaitLive();
        await().untilAsserted(() -> {
            var answer = proxy.get("/readyz");
            assertThat(answer.body()).contains(reason);
            assertThat(answer.statusCode()).isEqualTo(503);
        });
    }

    private static double metric(Proxy proxy, String name) throws IOException, InterruptedException {
        String line = proxy.get("/metrics")
                .body()
                .lines()
                .filter(text -> text.startsWith(name))
                .findFirst()
                .orElseThrow();
        return Double.parseDouble(line.substring(line.lastIndexOf(' ')));
    }

    private static String document(Address only) {
        return "sites: {east: {servers: {e1: {address: '" + only + "', master: true}}}}";
    }

    private static String document(Address first, boolean firstIsMaster, Address second, boolean secondIsMaster) {
        return """
                sites:
                  east:
                    servers:
                      e1: {address: %s, master: %s}
                      e2: {address: %s, master: %s, master_weight: 7}
                """.formatted(first, firstIsMaster, second, secondIsMaster);
    }
}
