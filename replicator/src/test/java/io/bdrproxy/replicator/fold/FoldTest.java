package io.bdrproxy.replicator.fold;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.cluster.gtid.Gtid;
import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.binlog.Bodies;
import io.bdrproxy.replicator.binlog.Ending;
import io.bdrproxy.replicator.binlog.Group;
import java.util.List;
import org.junit.jupiter.api.Test;

class FoldTest {
    private static final ObjectName TABLE = new ObjectName("shop", "t");

    @Test
    void aReaderThatResumesAmidOverlappingXaTransactionsCountsTheSameClock() {
        List<Group> log = List.of(
                group(1, Ending.XA_PREPARE, "a", TABLE),
                group(2, Ending.XA_PREPARE, "b", TABLE),
                group(3, Ending.XA_COMMIT, "a"),
                group(4, Ending.XA_PREPARE, "c", new ObjectName("mysql", "t")),
                group(5, Ending.XA_PREPARE, "d", TABLE),
                group(6, Ending.XA_COMMIT, "b"),
                group(7, Ending.XA_COMMIT, "c"),
                group(8, Ending.XA_COMMIT, "d"),
                group(9, Ending.COMMIT, "", TABLE));
        List<Step> steps = read(SiteState.at(GtidPosition.EMPTY), log);
        for (Step step : steps.subList(0, steps.size() - 1)) {
            assertThat(read(step.resume(), log).getLast().after())
                    .as("resumed after %s", step.gtid())
                    .isEqualTo(steps.getLast().after());
        }
    }

    private static List<Step> read(SiteState from, List<Group> log) {
        try (var fold = new Fold("east", from)) {
            return log.stream()
                    .filter(group -> !from.position().contains(group.gtid()))
                    .map(fold::accept)
                    .toList();
        }
    }

    /** All commit in one of MariaDB's whole seconds. */
    private static Group group(long number, Ending ending, String xid, ObjectName... tables) {
        return new Group(new Gtid.MariaDb(0, 1, number), 1, 1_000_000, ending, xid, Bodies.writing(tables));
    }
}
