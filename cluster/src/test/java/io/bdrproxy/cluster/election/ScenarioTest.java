package io.bdrproxy.cluster.election;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Chosen mishaps at a modelled site, in its own time. The referee watches throughout. */
@ParameterizedClass
@ValueSource(booleans = {false, true})
record ScenarioTest(boolean mariaDb) {
    private static final Duration DELAY = Duration.ofSeconds(5);

    private ModelSite site(int... weights) {
        return site(true, weights);
    }

    private ModelSite site(boolean durable, int... weights) {
        var site = new ModelSite(new Random(1), mariaDb, durable, true, DELAY, weights);
        site.replicateByHand();
        settle(site, 20);
        site.run(Duration.ofSeconds(2));
        assertThat(site.master()).isEqualTo("s1");
        assertThat(site.referee.promotions).as("adopted with no pause").isOne();
        return site;
    }

    private static void settle(ModelSite site, int seconds) {
        if (!site.runUntil(
                Duration.ofSeconds(seconds), () -> site.referee.disorder().isEmpty())) {
            throw site.failure(site.referee.disorder());
        }
    }

    private static void awaitMaster(ModelSite site, String name, int seconds) {
        if (!site.runUntil(Duration.ofSeconds(seconds), () -> site.master().equals(name))) {
            throw site.failure(name + " is not master");
        }
    }

    private static void run(ModelSite site, int seconds) {
        site.run(Duration.ofSeconds(seconds));
    }

    @Test
    void theHeaviestReplicaReplacesAKilledMasterWithoutItsDelay() {
        ModelSite site = site(9, 1, 2);
        site.crash("s1");
        awaitMaster(site, "s3", 3);
    }

    @Test
    void aMasterThatIsCutOffIsReplacedOnceItsSessionEnds() {
        ModelSite site = site(9, 2, 1);
        site.isolate(List.of("s1"));
        run(site, 9);
        assertThat(site.server("s1").writable).isFalse();
        awaitMaster(site, "s2", 15);
    }

    @Test
    void aMasterWithAFrozenAgentLosesItsLastWitnessBeforeAnotherIsPromoted() {
        ModelSite site = site(9, 2, 1);
        site.agent("s1").paused = true;
        site.agent("s3").ended = true;
        site.cut(List.of("s1"), List.of("s2"));
        awaitMaster(site, "s2", 30);
        run(site, 10);
        assertThat(site.server("s1").blocked)
                .as("commits that nobody acknowledges")
                .isNotEmpty();
        site.agent("s1").paused = false;
        run(site, 1);
        assertThat(site.server("s1").writable).isFalse();
    }

    @Test
    void losingConsulFencesOnlyAfterTheLeaseAndMendsItself() {
        ModelSite site = site(1, 1, 1);
        site.consul.up = false;
        run(site, 3);
        assertThat(site.server("s1").writable).isTrue();
        run(site, 6);
        assertThat(site.server("s1").writable).isFalse();
        site.consul.up = true;
        awaitMaster(site, "s1", 5);
        settle(site, 5);
    }

    @Test
    void onlyAGreaterWeightDisplacesAMasterAndOnlyAfterItsDelay() {
        ModelSite site = site(2, 1, 1);
        site.consul.weigh("s2", 2);
        run(site, 15);
        site.consul.weigh("s3", 3);
        site.run(DELAY);
        assertThat(site.referee.handovers).isZero();
        awaitMaster(site, "s3", 3);
        settle(site, 5);
    }

    @Test
    void aLaggingServerNeitherTakesOverNorSucceeds() {
        ModelSite site = site(2, 1, 0);
        site.server("s3").slowToApply = true;
        site.consul.weigh("s3", 9);
        run(site, 30);
        assertThat(site.referee.handovers).isZero();
        site.crash("s1");
        awaitMaster(site, "s2", 3);
    }

    @Test
    void anErrantServerIsKeptOutAndSaysWhy() {
        ModelSite site = site(2, 1, 0);
        site.server("s3").commit(true);
        site.consul.weigh("s3", 9);
        run(site, 10);
        site.crash("s1");
        awaitMaster(site, "s2", 3);
        run(site, 2);
        assertThat(site.agent("s3").said).contains("transactions that the master lacks");
    }

    @Test
    void aServerThatRestartsFasterThanItsDelayDoesNotTakeOver() {
        ModelSite site = site(2, 1, 0);
        site.consul.weigh("s3", 9);
        for (int i = 0; i < 6; i++) {
            run(site, 4);
            // Between two of its agent's looks.
            site.crash("s3");
            site.restart("s3");
        }
        assertThat(site.referee.handovers).isZero();
    }

    @Test
    void aMasterDoesNotMakeWayForAServerThatHasJustVanished() {
        ModelSite site = site(2, 1, 0);
        site.consul.weigh("s3", 9);
        run(site, 1);
        site.agent("s1").paused = true;
        run(site, 5);
        site.isolate(List.of("s3"));
        site.agent("s1").paused = false;
        run(site, 30);
        assertThat(site.referee.handovers).isZero();
    }

    @Test
    void aRestartedReplicaIsNoWitnessUntilItHasItsLostRelayLogBack() {
        ModelSite site = site(2, 1);
        ModelServer replica = site.server("s2");
        replica.slowToApply = true;
        run(site, 2);
        assertThat(site.consul.records.reports().get("s2").acknowledging()).isTrue();
        site.crash("s2");
        replica.slowToApply = false;
        replica.slowToRead = true;
        site.restart("s2");
        run(site, 2);
        assertThat(site.consul.records.reports().get("s2").acknowledging()).isFalse();
        site.crash("s1");
        run(site, 5);
        assertThat(site.master()).isEmpty();
        assertThat(site.agent("s2").said).contains("s2 has restarted");
        replica.slowToRead = false;
        site.restart("s1");
        settle(site, 10);
    }

    @Test
    void aMasterThatRestartsWritableAndShortOfCommitsIsReplaced() {
        ModelSite site = site(false, 2, 1);
        site.server("s2").slowToApply = true;
        run(site, 2);
        site.crash("s1", 3);
        site.restart("s1");
        site.server("s1").writable = true;
        site.server("s1").shunned = true;
        run(site, 2);
        assertThat(site.server("s1").source).as("what it replicates from").isNull();
        assertThat(site.server("s1").writable).isFalse();
        site.server("s2").slowToApply = false;
        awaitMaster(site, "s2", 3);
        run(site, 10);
        assertThat(site.agent("s1").said).contains("it has lost transactions");
    }

    @Test
    void aLoneMasterThatMayHaveLostCommitsWaitsForItsReplica() {
        var site = new ModelSite(new Random(1), mariaDb, false, true, DELAY, 2, 1);
        site.replicateByHand();
        site.runUntil(DELAY, () -> !site.consul.mandate().replicas().isEmpty());
        assertThat(site.consul.mandate().alone()).isTrue();
        site.crash("s1", 0);
        site.crash("s2");
        site.restart("s1");
        run(site, 10);
        assertThat(site.agent("s1").said).contains("s2 does not answer");
    }

    @Test
    void aMasterThatWasAloneIsWaitedFor() {
        ModelSite site = site(2, 1);
        site.crash("s2");
        run(site, 3);
        site.crash("s1");
        site.restart("s2");
        run(site, 30);
        assertThat(site.agent("s2").said).contains("s1 was master with no replica");
        site.restart("s1");
        settle(site, 10);
    }
}
