package io.bdrproxy.plugin.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** An id here is a key's letter and a version. */
class ArrivalsTest {
    private final Arrivals arrivals = new Arrivals();

    private List<String> sentOf(String... ids) {
        List<String> sent = new ArrayList<>();
        for (String id : ids) {
            byte[] key = id.substring(0, 1).getBytes(UTF_8);
            if (arrivals.mustSend(new Event(id, "changes", "shop.t", key, null, null))) {
                sent.add(id);
            }
        }
        return sent;
    }

    @Test
    void aCallThatKeepsFailingRepeatsNothingThatHasArrived() {
        assertThat(sentOf("a1", "a2", "b1")).hasSize(3);
        arrivals.failed(List.of("a1", "b1"));
        for (int call = 0; call < 3; call++) {
            assertThat(sentOf("a1", "a2", "b1")).containsExactly("a2");
            arrivals.failed(List.of());
        }
    }

    @Test
    void aRepeatIsFollowedByTheLaterRecordsOfItsKey() {
        assertThat(sentOf("a1")).hasSize(1);
        arrivals.completed();
        assertThat(sentOf("a2", "b1", "c1")).hasSize(3);
        arrivals.failed(List.of("a2", "b1"));

        assertThat(sentOf("a1", "a2", "b1", "c1")).containsExactly("a1", "a2", "c1");
    }

    @Test
    void theyAreStillOwedIfTheCallFailsAfterTheRepeat() {
        assertThat(sentOf("a2", "c1")).hasSize(2);
        arrivals.failed(List.of("a2"));
        assertThat(sentOf("a1")).hasSize(1);
        arrivals.failed(List.of("a1"));

        assertThat(sentOf("a1", "a2", "c1")).containsExactly("a2", "c1");
    }
}
