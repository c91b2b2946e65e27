package io.bdrproxy.cluster.topology;

import io.bdrproxy.cluster.dns.Answers.Standing;
import io.bdrproxy.cluster.dns.Lookup;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How long to leave between two questions, in nanoseconds. No demand makes it shorter than these. */
final class Pace {
    static final long HURRIED_LOOKUP = Duration.ofMillis(250).toNanos();
    static final long WARY_LOOKUP = Duration.ofMillis(500).toNanos();
    static final long TTL_FLOOR = Duration.ofSeconds(1).toNanos();
    static final long TTL_CEILING = Duration.ofSeconds(5).toNanos();

    static final long HURRIED_PROBE = Duration.ofMillis(50).toNanos();
    private static final long HURRIED_DIAL = Duration.ofMillis(250).toNanos();
    private static final long CALM_PROBE = Duration.ofSeconds(1).toNanos();

    private final long hold;

    Pace(Duration holdTimeout) {
        this.hold = holdTimeout.toNanos();
    }

    long betweenLookups(Phase phase, Observation seen) {
        if (!(seen.lookup() instanceof Lookup.Found found)) {
            return isUrgent(phase, seen) ? WARY_LOOKUP : TTL_FLOOR;
        }
        if (phase instanceof Phase.Serving(Tenure tenure, var handover)) {
            if (tenure.demoted() || !found.addresses().contains(tenure.server())) {
                return HURRIED_LOOKUP;
            }
            if (tenure.troubledAt() == Tenure.NEVER) {
                return Math.clamp(found.ttl().toNanos(), TTL_FLOOR, TTL_CEILING);
            }
        }
        if (!isUrgent(phase, seen)) {
            return TTL_FLOOR;
        }
        return phase instanceof Phase.Leaving ? HURRIED_LOOKUP : WARY_LOOKUP;
    }

    /** @param demanded whether a session has met trouble since the server was last looked at */
    long betweenProbes(Phase phase, Observation seen, @Nullable Finding last, boolean demanded) {
        if (phase instanceof Phase.Checking checking && last != null && last.askedAt() < checking.since()) {
            return 0;
        }
        if (last instanceof Finding.Refused || !(demanded || isUrgent(phase, seen))) {
            return CALM_PROBE;
        }
        return last instanceof Finding.Silent ? HURRIED_DIAL : HURRIED_PROBE;
    }

    /** Whether clients may be waiting for news. Trouble that outlasts their patience is no longer hurried over. */
    private boolean isUrgent(Phase phase, Observation seen) {
        return switch (phase) {
            case Phase.Starting starting -> seen.now() < hold;
            case Phase.Checking checking when checking.fitAt() != Tenure.NEVER -> true;
            case Phase.Leaving leaving -> seen.now() - leaving.leftAt() < hold;
            case Phase.Serving(Tenure tenure, var handover) ->
                tenure.demoted()
                        || seen.standing(tenure) == Standing.LEFT
                        || (tenure.troubledAt() != Tenure.NEVER && seen.now() - tenure.troubledAt() < hold);
        };
    }
}
