package io.bdrproxy.it.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.EachKind;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;

/** {@code -Dbdr.seed} gives the same faults in the same order again; what each one meets is up to the machine. */
@Tag("campaign")
class FaultsIT {
    @EachKind
    @Timeout(value = 7, unit = TimeUnit.DAYS)
    void everyPromiseHoldsUnderFaults(ServerKind kind) throws Exception {
        long seed = Long.getLong("bdr.seed", 1);
        List<List<Fault>> rounds = Schedule.of(seed, Integer.getInteger("bdr.faults", 200));
        List<Violation> violations = new Campaign(kind, seed, "seed-" + seed)
                .run(Path.of(System.getProperty("bdr.home")), rounds, Duration.ofMinutes(3));
        assertThat(violations.stream().limit(20))
                .as("violations with -Dbdr.seed=%d", seed)
                .isEmpty();
    }
}
