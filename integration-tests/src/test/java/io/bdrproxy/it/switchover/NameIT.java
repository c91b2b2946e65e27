package io.bdrproxy.it.switchover;

import static io.bdrproxy.it.harness.ReplicatedPair.NAME;
import static io.bdrproxy.it.harness.ReplicatedPair.host;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.DnsServer;
import io.bdrproxy.it.harness.DnsServer.Fault;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.it.harness.ReplicatedPair;
import io.bdrproxy.it.harness.Result;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the name's answers do, and do not do, to a running proxy. */
class NameIT {
    private ReplicatedPair pair;
    private DnsServer dns;
    private String old;
    private String next;

    @BeforeEach
    void putThePairInOrder() throws SQLException {
        pair = ReplicatedPair.fresh(Needs.anyKind());
        dns = pair.dns();
        old = host(pair.master());
        next = host(pair.replica());
    }

    @Test
    void rotationAdditionsBlipsAndFailuresChangeNothing() throws Exception {
        try (Watched watched = Watched.start(pair, pair.proxy());
                Connection session = watched.admin().connect()) {
            pair.promote();
            Queries.execute(session, "BEGIN");
            Instant lookedUp = Instant.parse(watched.backend().get("LAST_LOOKUP"));

            List<List<String>> answers = List.of(List.of(next), List.of(next, old), List.of(old, next, "::1"));
            dns.answer(NAME, turn -> answers.get(Math.min(turn, 2)));
            dns.awaitLookups(NAME, 3);
            for (Fault fault : List.of(Fault.SERVFAIL, Fault.NXDOMAIN, Fault.EMPTY, Fault.SILENCE)) {
                double failures = watched.metric("bdr_dns_lookup_failures_total");
                dns.fail(fault);
                await().until(() -> watched.metric("bdr_dns_lookup_failures_total") > failures);
            }

            Queries.execute(session, "COMMIT");
            watched.assertNewConnectionsReach(pair.master());
            Map<String, String> shown = watched.backend();
            assertThat(shown).containsEntry("SWITCHOVERS", "0").containsEntry("LAST_SWITCHOVER", "");
            assertThat(shown.get("LOOKUP_RESULT")).isEqualTo("failed: the name server did not answer in time");
            assertThat(Instant.parse(shown.get("LAST_LOOKUP"))).isAfter(lookedUp);
            assertThat(watched.metric("bdr_dns_last_lookup_timestamp_seconds"))
                    .isGreaterThan((double) lookedUp.getEpochSecond());
            assertThat(watched.metric("bdr_ready")).isEqualTo(1);
            assertThat(watched.proxy().log())
                    .containsOnlyOnce("cannot be looked up")
                    .doesNotContain("come back");
        }
    }

    @Test
    void anAliasThatAlternatesGivesOneSwitch() throws Exception {
        dns.point("instance.test", old);
        dns.alias("cluster.test", "instance.test");
        dns.alias(NAME, "cluster.test");
        try (Watched watched = Watched.start(pair, pair.proxy())) {
            pair.demote();
            pair.promote();
            dns.answer("instance.test", turn -> List.of(turn % 2 == 0 ? next : old));
            watched.awaitSwitchover(1);

            dns.answer("instance.test", turn -> List.of(turn % 4 == 3 ? next : old));
            dns.awaitLookups(NAME, 8);

            watched.assertNewConnectionsReach(pair.replica());
            assertThat(watched.switchovers()).hasSize(1);
            assertThat(watched.proxy().log()).doesNotContain("come back");
        }
    }

    @Test
    void waitsForTheNameAndTheServerAndNoticesACrashWhateverTheTtl() throws Exception {
        dns.ttl(300);
        dns.fail(Fault.NXDOMAIN);
        pair.killMaster();
        var configuration =
                pair.proxy().environment("BDR_JAVA_OPTS", Command.QUICK_START + " -Dsun.net.inetaddr.ttl=-1");
        try (var watched = new Watched(pair, configuration.launch())) {
            watched.awaitUnready(NAME + " cannot be looked up");
            dns.fail(Fault.NONE);
            watched.awaitUnready("which does not answer");
            pair.master().server().start();
            pair.setReadOnly(pair.master(), false);
            pair.pauseReplication();
            pair.resumeReplication();
            watched.proxy().awaitReady();
            watched.admin().execute("ADMIN SET BDR ROLE PRIMARY");
            pair.awaitReplica();
            await().until(() -> watched.backend().get("DETAIL").contains("takes writes"));

            pair.killMaster();
            pair.promote();
            pair.moveName();

            assertThat(watched.awaitSwitchover(1))
                    .contains("stopped answering", "left behind: unknown, as the old server could not be asked");
            watched.assertNewConnectionsReach(pair.replica());
            assertThat(watched.admin().value("ADMIN SHOW BDR ROLE")).isEqualTo("primary");
            watched.proxy().awaitReady();
        }
    }

    @Test
    void aNewProxyAndCheckPreferTheWritableAddress(@TempDir Path directory) throws Exception {
        Login app = pair.master().newUser();
        pair.switchOver();
        pair.rejoin();
        dns.point(NAME, old, next, "127.0.0.1");
        var configuration = pair.proxy()
                .set(
                        "accounts",
                        List.of(
                                Map.of("user", app.user(), "password", app.password()),
                                Map.of("user", "operator", "password", "wrong-Secret")));
        try (Watched watched = Watched.start(pair, configuration)) {
            watched.assertNewConnectionsReach(pair.master());
        }

        Command check = Command.bdrProxy(
                "check", "--config", configuration.writeTo(directory).toString());
        Result result = check.run();
        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.out())
                .contains("ok: logged in to " + pair.master().server().address(), "ok: " + app.user() + " can log in")
                .contains("problem: operator cannot log in with the password in accounts")
                .doesNotContain("wrong-Secret");
        dns.fail(Fault.NXDOMAIN);
        assertThat(check.run().out()).contains("problem: " + NAME + " cannot be looked up");
    }
}
