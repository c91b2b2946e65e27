package io.bdrproxy.cluster.election;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Random;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

/** Random sites under random faults. {@code -Dbdr.schedules} says how many, and {@code -Dbdr.seed} the first. */
class ScheduleTest {
    private static final long FIRST_SEED = Long.getLong("bdr.seed", 1);
    private static final int SCHEDULES = Integer.getInteger("bdr.schedules", 12);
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
        site.runUntil(HEALING, healed);
        // The flag may be on a server that is kept out.
        for (String name : site.servers.keySet()) {
            if (!site.automatic && site.master().isEmpty()) {
                site.consul.flag(name);
                site.runUntil(Duration.ofSeconds(15), healed);
            }
        }
        if (!healed.getAsBoolean() && !needsOperator(site)) {
            throw site.failure(
                    "disorder: " + site.referee.disorder() + (site.server("s1").mariaDb ? " on MariaDB" : " on MySQL"));
        }
    }

    /** A disk that has lost commits can leave no server that is known to be right. The agents must then say so. */
    private static boolean needsOperator(ModelSite site) {
        return site.referee.diskLostWrites
                && site.master().isEmpty()
                && site.agents.values().stream()
                        .allMatch(agent -> agent.said.contains("; rebuild it")
                                || agent.said.contains("no server in good order holds")
                                || !site.automatic);
    }
}
