package io.bdrproxy.cluster.service;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class BackoffTest {
    private Duration now = Duration.ZERO;
    private final Backoff backoff = new Backoff(() -> now.toNanos());

    private void assertHoldsForMinutes(int minutes) {
        now = now.plusMinutes(minutes).minusNanos(1);
        assertThat(backoff.holds()).isTrue();
        now = now.plusNanos(1);
        assertThat(backoff.holds()).isFalse();
    }

    @Test
    void thePauseDoublesOnceForLoginsThatFailTogether() {
        assertThat(backoff.holds()).isFalse();
        for (int minutes : List.of(1, 2, 4)) {
            backoff.failed();
            backoff.failed();
            assertHoldsForMinutes(minutes);
        }
    }

    @Test
    void liftingEndsThePauseAndKeepsItsLength() {
        backoff.failed();
        assertHoldsForMinutes(1);
        backoff.failed();
        backoff.lift();
        assertThat(backoff.holds()).isFalse();
        backoff.failed();
        assertHoldsForMinutes(2);
    }

    @Test
    void aResetEndsThePauseAndForgetsItsLength() {
        backoff.failed();
        assertHoldsForMinutes(1);
        backoff.failed();
        backoff.reset();
        assertThat(backoff.holds()).isFalse();
        backoff.failed();
        assertHoldsForMinutes(1);
    }
}
