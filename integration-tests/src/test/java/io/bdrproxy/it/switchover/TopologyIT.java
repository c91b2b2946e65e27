package io.bdrproxy.it.switchover;

import static io.bdrproxy.it.harness.ReplicatedPair.NAME;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.cluster.dns.DnsSettings;
import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.service.BackendSettings;
import io.bdrproxy.cluster.service.BackendSettings.Verification;
import io.bdrproxy.cluster.service.Password;
import io.bdrproxy.cluster.service.ServiceAccount;
import io.bdrproxy.cluster.service.ServiceLogin;
import io.bdrproxy.cluster.site.Admission;
import io.bdrproxy.cluster.site.DdlRequest;
import io.bdrproxy.cluster.site.Site;
import io.bdrproxy.cluster.site.Stamp;
import io.bdrproxy.cluster.site.StampRecord;
import io.bdrproxy.cluster.topology.Access;
import io.bdrproxy.cluster.topology.Snapshot;
import io.bdrproxy.cluster.topology.TopologySource;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.it.harness.ProxyConfiguration;
import io.bdrproxy.it.harness.ReplicatedPair;
import io.bdrproxy.policy.ddl.DdlClass;
import io.bdrproxy.policy.ddl.Verdict;
import java.net.InetSocketAddress;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What the topology promises to sessions, against real servers. */
@Timeout(120)
class TopologyIT {
    @EachKind
    void readOnlyErrorsAreLookedIntoAndAReplicasNameIsFollowed(ServerKind kind) throws Exception {
        ReplicatedPair pair = ReplicatedPair.fresh(kind);
        pair.dns().ttl(300);
        List<Access> heard = new CopyOnWriteArrayList<>();
        var settings = new DnsSettings(List.of(pair.dns().address()));
        try (var topology =
                TopologySource.of(backend(pair, NAME, null), settings, null, "east", Duration.ofSeconds(1))) {
            topology.subscribe(snapshot -> CompletableFuture.completedStage(heard.add(snapshot.access())));
            topology.start();
            await().until(() -> topology.current().access() == Access.OPEN);

            assertThat(look(topology).access())
                    .as("as after an error from secure_file_priv")
                    .isEqualTo(Access.OPEN);
            pair.demote();
            assertThat(look(topology).access()).isEqualTo(Access.DEMOTED);
            await().until(() -> topology.current().access() == Access.OPEN);

            long before = pair.dns().lookups(NAME);
            CompletableFuture<?>[] looks = new CompletableFuture<?>[1_000];
            for (int i = 0; i < looks.length; i++) {
                topology.serverFailed();
                looks[i] = topology.readOnlySeen().toCompletableFuture();
            }
            CompletableFuture.allOf(looks).join();
            assertThat(pair.dns().lookups(NAME) - before)
                    .as("lookups are shared")
                    .isBetween(1L, 10L);

            pair.awaitReplica();
            pair.moveName();
            topology.serverFailed();
            await().until(() -> heard.size() == 6);
            assertThat(heard)
                    .containsExactly(
                            Access.OPEN, Access.DEMOTED, Access.OPEN, Access.FINISHING, Access.CLOSED, Access.OPEN);
            assertThat(Address.of(topology.current().server()))
                    .isEqualTo(pair.replica().server().address());
        }
    }

    @Test
    void theCertificateIsCheckedAgainstTheNameAndNotTheAddress() throws SQLException {
        ReplicatedPair pair = ReplicatedPair.fresh(Needs.anyKind());
        var verified = new Verification(pair.master().server().certificates().authority(), true);
        InetSocketAddress server = socket(pair.master());

        new ServiceLogin(backend(pair, "localhost.", verified), server).tryLogin();
        assertThatExceptionOfType(SQLException.class)
                .isThrownBy(new ServiceLogin(backend(pair, NAME, verified), server)::tryLogin)
                .withMessageContaining(NAME);
    }

    @Test
    void aStampThatWasLeftBehindDoesNotCloseAnotherWithItsId() throws Exception {
        ReplicatedPair pair = ReplicatedPair.fresh(Needs.anyKind());
        try (var account = new ServiceAccount(backend(pair, NAME, null))) {
            var site = new Site("east", account);
            account.use(socket(pair.master()));
            site.adopt();
            pair.promote();
            Stamp leftBehind = stamp(site, pair.master());
            account.use(socket(pair.replica()));
            Stamp running = stamp(site, pair.replica());
            assertThat(running.id()).isEqualTo(leftBehind.id());

            site.close(leftBehind, "error 1");
            site.close(running, "ok");

            assertThat(site.history(10)).map(StampRecord::outcome).containsExactly("ok");
        }
    }

    private static Stamp stamp(Site site, Database server) throws Exception {
        String identity = server.root().value("SELECT " + DdlRequest.SERVER_IDENTITY);
        var verdict = new Verdict(DdlClass.REPLICABLE, "CREATE TABLE", "", "");
        var request = new DdlRequest(verdict, "CREATE TABLE t (id INT)", "shop", "app", identity, 7, 7, true);
        return ((Admission.Stamped) site.admit(request)).stamp();
    }

    private static InetSocketAddress socket(Database server) {
        return server.server().address().literal().orElseThrow();
    }

    private static Snapshot look(TopologySource topology) {
        return topology.readOnlySeen().toCompletableFuture().join();
    }

    private static BackendSettings backend(ReplicatedPair pair, String host, Verification tls) {
        return new BackendSettings(
                new Address(host, pair.master().server().address().port()),
                ProxyConfiguration.SERVICE_USER,
                Password.of(ProxyConfiguration.SERVICE_PASSWORD),
                tls);
    }
}
