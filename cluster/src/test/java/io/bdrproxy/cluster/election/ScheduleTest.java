package io.bdrproxy.cluster.election;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Random;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

/** Random sites under random faults. {@code -Dbdr.schedules} says how many, and {@code -Dbdr.seed} the first. */
class ScheduleTest {
    private static final long FIRST_SEED = Long.getLong("bdr.seed", 1);
    private static final int SCHEDULES = Integer.getInteger("bdr.schedules", 30);
    private static final Duration HEALING = Duration.ofSeconds(60);

    @Test
    void noScheduleLosesAWriteAndEachEndsInGoodOrder() {
        int promotions = 0;
        for (long seed = FIRST_SEED; seed < FIRST_SEED + SCHEDULES; seed++) {
            try {
                promotions += play(seed).promotions;
            } catch (AssertionError | RuntimeException failure) {
                throw new AssertionError("seed " + seed + ": " + failure.getMessage(), failure);
            }
        }
        assertThat(promotions).as("promotions").isGreaterThanOrEqualTo(SCHEDULES * 3 / 2);
    }

    static Referee play(long seed) {
        // Neighbouring seeds begin with nearly the same number.
        var random = new Random(new java.util.SplittableRandom(seed).nextLong());
        boolean mariaDb = random.nextBoolean();
        boolean durable = random.nextInt(4) > 0;
        boolean automatic = random.nextInt(4) > 0;
        var site = new ModelSite(
                random,
                mariaDb,
                durable,
                automatic,
                Duration.ofSeconds(random.nextInt(3) * 4L),
                random.ints(random.nextInt(2, 6), 0, 4).toArray());
        if (random.nextBoolean()) {
            site.replicateByHand();
        }
        site.run(Duration.ofSeconds(random.nextInt(4)));
        if (!site.runUntil(HEALING, () -> !site.master().isEmpty())) {
            throw site.failure("no first master");
        }
        new Faults(site, random).inflict(16);
        heal(site);
        return site.referee;
    }

    private static void heal(ModelSite site) {
        BooleanSupplier healed = () -> site.referee.disorder().isEmpty();
        if (!site.runUntil(HEALING, healed) && !site.automatic && site.master().isEmpty()) {
            // The flag may be on a server that is kept out.
            site.consul.flag(requireNonNull(site.consul.mandate().master()).name());
            site.runUntil(HEALING, healed);
        }
        // A disk that lost commits can leave no server that is known to be right, which is the operator's to settle.
        if (!healed.getAsBoolean()
                && !(site.referee.diskLostWrites && site.master().isEmpty())) {
            throw site.failure(
                    "disorder: " + site.referee.disorder() + (site.server("s1").mariaDb ? " on MariaDB" : " on MySQL"));
        }
    }
}
