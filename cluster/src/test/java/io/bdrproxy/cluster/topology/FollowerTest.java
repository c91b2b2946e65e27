package io.bdrproxy.cluster.topology;

import static io.bdrproxy.cluster.topology.Access.CLOSED;
import static io.bdrproxy.cluster.topology.Access.DEMOTED;
import static io.bdrproxy.cluster.topology.Access.FINISHING;
import static io.bdrproxy.cluster.topology.Access.OPEN;
import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.cluster.dns.Lookup;
import io.bdrproxy.cluster.topology.Handover.Comparison;
import io.bdrproxy.cluster.topology.Simulation.Server;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FollowerTest {
    private final Random random = new Random(17);
    private final Simulation world = started();
    private final Server old = world.first;
    private final Server next = world.second;

    private static Simulation started() {
        var world = new Simulation();
        world.run(2_000);
        world.published.clear();
        return world;
    }

    @Test
    void failuresRotationAdditionsAndBlipsChangeNothing() {
        next.writable = true;
        boolean[] blipped = {false};
        world.name = () -> {
            if (random.nextInt(3) == 0) {
                return new Lookup.Failed("time-out");
            }
            blipped[0] = !blipped[0] && random.nextBoolean();
            List<Server> named = new ArrayList<>(List.of(next, world.third).subList(0, random.nextInt(1, 3)));
            if (!blipped[0]) {
                named.add(old);
            }
            Collections.shuffle(named, random);
            return world.answer(named);
        };

        world.run(600_000);

        assertThat(world.published).isEmpty();
        assertThat(world.uses(old)).isTrue();
    }

    @Test
    void aPlannedSwitchoverFollowsTheNameWithinASecond() {
        old.writable = false;
        world.run(5_000);
        next.writable = true;
        world.point(next);
        world.run(1_000);

        assertThat(world.published).containsExactly(DEMOTED, FINISHING, CLOSED, OPEN);
        assertThat(world.uses(next)).isTrue();
        assertThat(world.snapshot().generation()).isEqualTo(2);
        assertThat(world.handovers.getFirst().paused()).isBetween(Duration.ofSeconds(4), Duration.ofSeconds(6));
        assertThat(world.handovers.getFirst().describeLeftBehind()).isEqualTo("none");
    }

    @Test
    void aDemotionLapsesAndDoesNotRecurUntilTheServerHasBeenWritable() {
        old.writable = false;
        world.run(120_000);
        assertThat(world.published).containsExactly(DEMOTED, OPEN);

        old.writable = true;
        world.run(2_000);
        old.writable = false;
        world.run(2_000);
        assertThat(world.published).containsExactly(DEMOTED, OPEN, DEMOTED);
    }

    @Test
    void aFlappingNameGivesOneSwitchThatIsNotDisturbedAgain() {
        for (int round = 0; round < 200; round++) {
            Simulation flapping = started();
            flapping.first.writable = false;
            flapping.first.up = random.nextBoolean();
            flapping.second.writable = true;
            long period = Duration.ofMillis(random.nextInt(300, 3_000)).toNanos();
            int style = round % 3;
            flapping.name = () -> {
                boolean stale = switch (style) {
                    case 0 -> flapping.lookups % 2 == 0;
                    case 1 -> flapping.now / period % 2 == 0;
                    default -> random.nextBoolean();
                };
                return flapping.answer(List.of(stale ? flapping.first : flapping.second));
            };

            flapping.run(10_000);
            assertThat(flapping.uses(flapping.second)).as("round %d", round).isTrue();
            flapping.point(flapping.second);
            flapping.run(5_000);

            assertThat(flapping.handovers).as("round %d", round).hasSize(1);
            assertThat(flapping.published.stream().dropWhile(access -> access != OPEN))
                    .as("round %d", round)
                    .containsExactly(OPEN);
        }
    }

    @Test
    void aNameThatStaysOnTheFormerServerIsBelievedInTheEnd() {
        old.writable = false;
        next.writable = true;
        world.point(next);
        world.run(3_000);
        world.point(old);

        world.run(4_000);
        assertThat(world.uses(next)).isTrue();
        world.run(3_000);
        assertThat(world.snapshot().access()).isEqualTo(CLOSED);

        old.writable = true;
        world.run(500);
        assertThat(world.uses(old)).isTrue();
        assertThat(world.snapshot().generation()).isEqualTo(3);
    }

    @Test
    void aNameThatComesBackKeepsTheGeneration() {
        next.up = false;
        world.point(next);
        world.run(1_500);
        world.point(old);
        world.run(500);

        assertThat(world.published).containsExactly(FINISHING, CLOSED, OPEN);
        assertThat(world.snapshot().generation()).isEqualTo(1);
        assertThat(world.handovers).isEmpty();
    }

    @Test
    void whatCommitsUntilSessionsAreCutOffIsWaitedFor() {
        world.acknowledges = false;
        next.writable = true;
        world.point(next);
        world.run(3_000);
        assertThat(world.published).containsExactly(FINISHING, CLOSED);

        old.transactions++;
        world.run(4_000);
        assertThat(world.snapshot().reason()).contains("lacks transactions");

        next.transactions++;
        old.transactions += 5;
        world.run(200);
        assertThat(world.uses(next)).as("later writes by others are not chased").isTrue();
    }

    @Test
    void aServerThatNeverCatchesUpIsFollowedBeforeClientsGiveUp() {
        old.writable = false;
        old.transactions = 14;
        world.run(5_000);
        next.writable = true;
        world.point(next);
        world.run(20_000);

        assertThat(world.handovers.getFirst().leftBehind()).endsWith(":11-14");
        assertThat(world.handovers.getFirst().paused()).isBetween(Duration.ofSeconds(10), Duration.ofSeconds(11));
    }

    @Test
    void aDeadServerIsNotWaitedForAndWhatItWasSeenToHaveIsReported() {
        old.transactions = 12;
        world.run(2_000);
        old.up = false;
        next.writable = true;
        world.point(next);
        world.run(2_000);

        assertThat(world.handovers.getFirst().comparison()).isEqualTo(Comparison.OLD_SERVER_NOT_ASKED);
        assertThat(world.handovers.getFirst().leftBehind()).endsWith(":11-12");
    }

    @Test
    void aStrangerIsNeverFollowed() {
        next.writable = true;
        next.sites = Set.of("west");
        world.point(next);
        world.run(300_000);

        assertThat(world.published).containsExactly(FINISHING, CLOSED);
        assertThat(world.snapshot().reason()).contains("does not belong to the site east", "west");
    }

    @Test
    void aReplicaThatIsNotPromotedIsTakenOnlyAfterTheHoldTimeout() {
        world.point(next);
        world.run(14_000);
        assertThat(world.snapshot().reason()).contains("is read-only");

        world.run(4_000);
        assertThat(world.uses(next)).isTrue();

        world.point(world.third);
        world.run(2_000);
        assertThat(world.uses(world.third))
                .as("a replica's successor need not take writes")
                .isTrue();
    }

    @Test
    void aRunningProxyAndANewOneChooseAlike() {
        for (int round = 0; round < 100; round++) {
            Simulation running = started();
            var fresh = new Simulation();
            long seed = random.nextLong();
            for (Simulation each : List.of(running, fresh)) {
                var same = new Random(seed);
                each.second.writable = same.nextBoolean();
                each.third.writable = same.nextBoolean();
                each.second.up = same.nextBoolean();
                List<Server> named = new ArrayList<>(List.of(each.second, each.third));
                Collections.shuffle(named, random);
                each.name = () -> each.answer(named);
                each.run(20_000);
            }

            boolean third = !fresh.second.up || (fresh.third.writable && !fresh.second.writable);
            assertThat(fresh.uses(third ? fresh.third : fresh.second)).isTrue();
            assertThat(running.snapshot().server()).isEqualTo(fresh.snapshot().server());
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3, 300})
    void lookupsHonourTheTtlWithinBoundsAndNeverFlood(int ttl) {
        world.ttl = ttl;
        world.run(5_000);
        world.lookups = 0;
        world.run(60_000);
        assertThat(world.lookups).isEqualTo(60 / Math.clamp(ttl, 1, 5));

        old.up = false;
        world.lookups = 0;
        world.run(60_000);
        assertThat(world.lookups).isBetween(60, 80);
    }
}
