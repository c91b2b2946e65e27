package io.bdrproxy.cluster.election;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class EstateTest {
    private final Examples site = new Examples().server("s2", "0-1-4", "0-1-5", true);

    private void assertSettled(String owed, String holder, String... consulted) {
        assertThat(Estate.of(site.observation())).isInstanceOfSatisfying(Estate.Settled.class, estate -> {
            assertThat(estate.owed()).hasToString(owed);
            assertThat(estate.holder().name()).isEqualTo(holder);
            assertThat(estate.consulted()).containsExactly(consulted);
        });
    }

    private void assertUnsettled(String words) {
        assertThat(Estate.of(site.observation()))
                .isInstanceOfSatisfying(
                        Estate.Unsettled.class,
                        estate -> assertThat(estate.reason()).contains(words));
    }

    @Test
    void whatWaitsInAWitnesssRelayLogIsOwed() {
        site.server("s3", "0-1-3", "0-1-7", true);
        assertSettled("0-1-7", "s3", "s2", "s3");
    }

    @Test
    void aReplicaThatAcknowledgesCountsThoughItIsNotOnRecord() {
        site.witnesses.remove("s3");
        site.server("s3", "0-1-3", "0-1-7", true);
        assertSettled("0-1-7", "s3", "s2", "s3");
    }

    @Test
    void aDurableMasterThatAnswersIsEnough() {
        site.server("s1", "0-1-8", "", false);
        assertSettled("0-1-8", "s1", "s1");
    }

    @Test
    void aSilentOrRestartedWitnessBarsPromotion() {
        assertUnsettled("s3 does not answer");
        site.server("s3", "0-1-3", "", false);
        assertUnsettled("s3 has restarted");
    }

    @Test
    void anErrantServerIsNoSourceOfWhatItAloneHolds() {
        site.server("s3", "0-1-7,0-3-8", "0-1-7", true);
        assertUnsettled("no server in good order holds 0-1-7");
    }

    @Test
    void aChannelThatWasSetUpAfterAnErrantWriteDoesNotExplainIt() {
        site.server("s3", "0-1-5,0-3-6", "0-3-6", true);
        assertSettled("0-1-5", "s2", "s2", "s3");
    }

    @Test
    void aHigherNumberDoesNotHideThatAServerHasLostItsOwn() {
        site.floor = "0-3-7,0-1-9";
        Observation seen = site.server("s3", "0-3-5,0-1-9", "", true).observation();
        assertThat(new Candidacy(seen, new Recollection(), seen.seen("s3").orElseThrow())
                        .exclusion()
                        .orElseThrow())
                .contains("lost transactions that it wrote as master (0-3-7)");
    }

    @Test
    void aLoneMastersWritesAreGivenUpOnlyByTakingItOutOfTheDocument() {
        site.alone = true;
        site.floor = "0-1-9";
        assertUnsettled("s1 was master with no replica");
        site.weights.remove("s1");
        assertSettled("0-1-5", "s2", "s2");
    }
}
