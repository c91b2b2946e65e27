package io.bdrproxy.it.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.it.campaign.Violation.Kind;
import io.bdrproxy.it.harness.Needs;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * The campaign can fail: without a safeguard it finds what that one prevents, in rounds that the whole program survives.
 * Any run that fails to recover has sites that differ, so each test asks for more than that.
 */
@Tag("campaign")
@Timeout(value = 20, unit = TimeUnit.MINUTES)
class SafeguardsIT {
    /** East's master is lost with commits that no replica has. Meanwhile west's writes cross north's. */
    private static final List<List<Fault>> ROUNDS = Collections.nCopies(
            2,
            List.of(
                    new Fault(Fault.Type.STRAND, Set.of(Part.MASTER), Duration.ZERO, Duration.ofSeconds(8), 0.8),
                    new Fault(
                            Fault.Type.SEPARATE,
                            Set.of(Part.NORTH_PROXY, Part.WEST_MASTER),
                            Duration.ZERO,
                            Duration.ofSeconds(15),
                            0)));

    private static final Path HOME = Path.of(System.getProperty("bdr.home"));

    @TempDir
    Path directory;

    @Test
    void theWholeProgramSurvives() throws Exception {
        assertThat(run(HOME, "whole")).isEmpty();
    }

    @Test
    void withoutTheRoleMatrixForbiddenDdlRuns() throws Exception {
        assertThat(without(Safeguard.ROLE_MATRIX)).extracting(Violation::kind).contains(Kind.REFUSED_DDL_RAN);
    }

    @Test
    void withoutTheRecordOfLosersWritesVanishThoughTheSitesAgree() throws Exception {
        assertThat(without(Safeguard.RECORD_OF_LOSERS))
                .extracting(Violation::kind)
                .containsOnly(Kind.WRITE_LOST);
    }

    @Test
    void withoutTheHoldBackAnotherSiteKeepsWhatAFailoverUndid() throws Exception {
        assertThat(without(Safeguard.HOLDING_BACK))
                .anyMatch(violation -> violation.kind() == Kind.NO_RECOVERY
                        && violation.detail().contains("promoted too early"));
    }

    private List<Violation> without(Safeguard safeguard) throws Exception {
        return run(safeguard.removeFrom(HOME, directory), "without-" + safeguard);
    }

    private static List<Violation> run(Path home, String name) throws Exception {
        return new Campaign(Needs.anyKind(), 1, name).run(home, ROUNDS, Duration.ofSeconds(45));
    }
}
