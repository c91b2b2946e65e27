package io.bdrproxy.it.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.it.campaign.Violation.Kind;
import io.bdrproxy.it.harness.Needs;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The campaign can fail: without a safeguard it finds what that one prevents, in a round that the whole program survives. */
@Tag("campaign")
class SafeguardsIT {
    /** The master goes on alone and is lost, and then its replicas return. Meanwhile west's writes cross north's. */
    private static final List<List<Fault>> ROUND = List.of(List.of(
            new Fault(
                    Fault.Type.KILL,
                    Set.of(Part.REPLICA, Part.OTHER_REPLICA),
                    Duration.ZERO,
                    Duration.ofSeconds(12),
                    0),
            new Fault(Fault.Type.KILL, Set.of(Part.MASTER), Duration.ofSeconds(10), Duration.ofSeconds(25), 0),
            new Fault(
                    Fault.Type.SEPARATE,
                    Set.of(Part.NORTH_PROXY, Part.WEST_MASTER),
                    Duration.ZERO,
                    Duration.ofSeconds(20),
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
        assertThat(without(Safeguard.ROLE_MATRIX)).contains(Kind.REFUSED_DDL_RAN, Kind.SITES_DIFFER);
    }

    @Test
    void withoutTheRecordOfLosersWritesVanishThoughTheSitesAgree() throws Exception {
        assertThat(without(Safeguard.RECORD_OF_LOSERS)).containsOnly(Kind.WRITE_LOST);
    }

    private List<Kind> without(Safeguard safeguard) throws Exception {
        return run(safeguard.removeFrom(HOME, directory), "without-" + safeguard);
    }

    private static List<Kind> run(Path home, String name) throws Exception {
        return new Campaign(Needs.anyKind(), 1, name)
                .run(home, ROUND, Duration.ofSeconds(45)).stream()
                        .map(Violation::kind)
                        .distinct()
                        .toList();
    }
}
