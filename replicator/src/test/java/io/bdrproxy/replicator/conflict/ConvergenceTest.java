package io.bdrproxy.replicator.conflict;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ConvergenceTest {
    @TempDir
    Path scratch;

    @Test
    void twoToFourSitesEndEqualAndNeverSeemToDrift() {
        long conflicts = 0;
        for (int seed = 0; seed < 2000; seed++) {
            var model = new Model(seed, Model.Without.NOTHING, scratch);
            assertThat(model.run()).as("the contents after seed %d", seed).hasSize(1);
            assertThat(model.drifted).as("drift in seed %d", seed).isFalse();
            conflicts += model.conflicts;
        }
        assertThat(conflicts).isGreaterThan(100_000);
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "NOTHING")
    void eachSafeguardIsNeeded(Model.Without safeguard) {
        assertThat(IntStream.range(0, 200).boxed()).anyMatch(seed -> {
            var model = new Model(seed, safeguard, scratch);
            return model.run().size() > 1 || model.drifted;
        });
    }
}
