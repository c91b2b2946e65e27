package io.bdrproxy.proxy.switchover;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.cluster.topology.Access;
import io.bdrproxy.proxy.switchover.Course.Activity;
import org.junit.jupiter.api.Test;

class CourseTest {
    @Test
    void everySituationKeepsTheRules() {
        for (Access access : Access.values()) {
            for (Activity activity : Activity.values()) {
                for (int bits = 0; bits < 16; bits++) {
                    boolean replaced = (bits & 1) != 0;
                    boolean orphaned = (bits & 2) != 0;
                    boolean movable = (bits & 4) != 0;
                    Course course = Course.decide(access, replaced, orphaned, movable, activity, bits >= 8);
                    if (activity == Activity.COMMAND) {
                        assertThat(course).isEqualTo(replaced || access == Access.CLOSED ? Course.CUT : Course.STAY);
                    }
                    if (!replaced && !orphaned && (access == Access.OPEN || access == Access.DEMOTED)) {
                        assertThat(course).isEqualTo(Course.STAY);
                    }
                    if (replaced && access == Access.OPEN) {
                        assertThat(course).isNotEqualTo(Course.STAY);
                    }
                    if (course == Course.MOVE) {
                        assertThat(movable).isTrue();
                        assertThat(access).isIn(Access.OPEN, Access.DEMOTED);
                    }
                }
            }
        }
    }

    @Test
    void nothingStartsOnAServerThatTheNameHasLeft() {
        assertThat(Course.admits(Access.FINISHING, false, false)).isFalse();
        assertThat(Course.admits(Access.FINISHING, true, false)).isTrue();
        assertThat(Course.admits(Access.CLOSED, true, false)).isFalse();
    }
}
