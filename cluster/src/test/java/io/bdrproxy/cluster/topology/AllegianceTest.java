package io.bdrproxy.cluster.topology;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.cluster.consul.Appointment;
import io.bdrproxy.cluster.election.History;
import io.bdrproxy.cluster.election.Mandate;
import io.bdrproxy.cluster.election.Replication;
import io.bdrproxy.cluster.election.SemiSync;
import io.bdrproxy.cluster.election.Sight;
import io.bdrproxy.cluster.service.Address;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AllegianceTest {
    private static final long SECOND = Duration.ofSeconds(1).toNanos();
    private static final long HOLD = 9 * SECOND;
    private static final Address ONE = new Address("one", 3306);
    private static final Address TWO = new Address("two", 3306);

    private Allegiance state = new Allegiance(new Snapshot(0, null, Access.CLOSED, ""), null, null, 0, 0, null);
    private boolean elected = true;
    private boolean finished;
    private long now;

    private static Sight seen(Address server, boolean writable, String executed) {
        return new Sight.Seen(
                0,
                InetSocketAddress.createUnresolved(server.host(), server.port()),
                "1",
                writable,
                true,
                History.parse(executed),
                Replication.NONE,
                SemiSync.NONE,
                0,
                "");
    }

    private Access step(Address named, Address watched, Sight sight) {
        Mandate mandate = elected
                ? new Mandate(
                        1,
                        Mandate.Phase.ACTIVE,
                        named.host(),
                        new Mandate.Master(named.host(), named, "1"),
                        true,
                        Map.of(),
                        History.EMPTY,
                        "",
                        "")
                : Mandate.NONE;
        state = state.next(
                new Appointment(named.host(), named, mandate, true, "so it is"), watched, sight, finished, now, HOLD);
        return state.snapshot().access();
    }

    private void leaveOneForTwo() {
        Sight old = seen(ONE, true, "0-1-5");
        assertThat(step(ONE, ONE, old)).isEqualTo(Access.OPEN);
        assertThat(step(TWO, ONE, old)).isEqualTo(Access.FINISHING);
        assertThat(step(TWO, ONE, old)).isEqualTo(Access.FINISHING);
        finished = true;
        assertThat(step(TWO, ONE, old)).isEqualTo(Access.CLOSED);
        assertThat(step(TWO, ONE, old)).as("on the old server's word").isEqualTo(Access.CLOSED);
    }

    @Test
    void theNextMasterIsUsedOnceTheOldIsClosedAndItTakesWrites() {
        leaveOneForTwo();
        assertThat(step(TWO, TWO, seen(TWO, false, "0-1-4"))).isEqualTo(Access.CLOSED);
        assertThat(step(TWO, TWO, seen(TWO, true, "0-1-4"))).isEqualTo(Access.OPEN);
        assertThat(state.snapshot().generation()).isEqualTo(2);
        assertThat(state.address()).isEqualTo(TWO);
    }

    @Test
    void withoutAgentsAServerThatLacksWritesIsWaitedForAndThenNamedAsSuch() {
        elected = false;
        leaveOneForTwo();
        assertThat(step(TWO, TWO, seen(TWO, true, "0-1-4"))).isEqualTo(Access.CLOSED);
        now += HOLD;
        assertThat(step(TWO, TWO, seen(TWO, true, "0-1-4"))).isEqualTo(Access.OPEN);
        assertThat(requireNonNull(state.handover()).leftBehind()).isEqualTo("0-1-5");
    }

    @Test
    void sessionsThatDoNotFinishAreNotWaitedForLong() {
        step(ONE, ONE, seen(ONE, true, ""));
        step(TWO, ONE, seen(ONE, true, ""));
        now += Follower.FINISH_WAIT;
        assertThat(step(TWO, ONE, seen(ONE, true, ""))).isEqualTo(Access.CLOSED);
    }

    @Test
    void aFencedMasterHoldsWritersForAWhileAndThenServesReads() {
        step(ONE, ONE, seen(ONE, true, ""));
        assertThat(step(ONE, ONE, seen(ONE, false, ""))).isEqualTo(Access.DEMOTED);
        now += HOLD;
        assertThat(step(ONE, ONE, seen(ONE, false, ""))).isEqualTo(Access.OPEN);
        assertThat(state.snapshot().reason()).contains("has turned read-only");
    }
}
