package io.bdrproxy.cluster.election;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.cluster.election.Report.Readiness;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RankingTest {
    private final Examples site = new Examples();

    private Optional<String> best() {
        return Ranking.best(site.observation(), site.reports).map(Ranking.Entry::name);
    }

    @Test
    void weightCountsOnlyAmongThoseThatAreCaughtUp() {
        site.report("s1", 1, Readiness.CAUGHT_UP, 0)
                .report("s2", 2, Readiness.CAUGHT_UP, 2)
                .report("s3", 9, Readiness.BEHIND, 30);
        assertThat(best()).contains("s2");
    }

    @Test
    void theLeastBehindWinsWhenNoneIsCaughtUp() {
        site.report("s1", 9, Readiness.UNFIT, 0)
                .report("s2", 5, Readiness.BEHIND, 30)
                .report("s3", 1, Readiness.BEHIND, 4);
        assertThat(best()).contains("s3");
    }

    @Test
    void anUnfitServerNeverWins() {
        site.report("s2", 9, Readiness.UNFIT, 0);
        assertThat(best()).isEmpty();
    }

    @Test
    void theFormerMasterWinsATieUnlessItMadeWay() {
        site.report("s1", 1, Readiness.CAUGHT_UP, 0).report("s3", 1, Readiness.DUE, 0);
        assertThat(best()).contains("s1");
        site.successor = "s3";
        assertThat(best()).contains("s3");
    }
}
