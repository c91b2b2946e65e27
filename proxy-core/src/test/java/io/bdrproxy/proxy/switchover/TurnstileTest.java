package io.bdrproxy.proxy.switchover;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TurnstileTest {
    @Test
    void thoseInAHurryGoFirstAndEachGoesOnce() {
        var turnstile = new Turnstile(1);
        List<Integer> passed = new ArrayList<>();
        List<Runnable> steps = IntStream.range(0, 5)
                .<Runnable>mapToObj(i -> () -> passed.add(i))
                .toList();
        steps.forEach(turnstile::enter);
        for (int hurried : new int[] {4, 0, 2, 4}) {
            turnstile.hurry(steps.get(hurried));
        }
        assertThat(passed).containsExactly(0);

        steps.forEach(step -> turnstile.leave());
        assertThat(passed).containsExactly(0, 4, 2, 1, 3);
    }
}
