package io.bdrproxy.replicator.preflight;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AutoIncrementTest {
    @Test
    void twoSettingsCanMeetExactlyIfTheirIdsDo() {
        List<AutoIncrement> all = new ArrayList<>();
        for (int increment = 1; increment <= 12; increment++) {
            for (int offset = 1; offset <= increment; offset++) {
                all.add(new AutoIncrement(increment, offset));
            }
        }
        for (AutoIncrement one : all) {
            for (AutoIncrement other : all) {
                assertThat(one.canMeet(other))
                        .as("%s and %s", one, other)
                        .isEqualTo(!Collections.disjoint(ids(one), ids(other)));
            }
        }
    }

    @Test
    void anOffsetAboveItsIncrementIsNoProtection() {
        assertThat(new AutoIncrement(2, 1).canMeet(new AutoIncrement(2, 4))).isTrue();
    }

    private static Set<Integer> ids(AutoIncrement setting) {
        return IntStream.range(0, 20)
                .mapToObj(n -> setting.offset() + n * setting.increment())
                .collect(Collectors.toSet());
    }
}
