package io.bdrproxy.cluster.topology;

import io.bdrproxy.cluster.service.Address;
import java.time.Duration;

/**
 * How one server took over from another.
 *
 * @param paused from the first sign that the old server could not take writes, until the new one was in use
 * @param leftBehind the GTIDs that the new server is known to have lacked, or the empty string
 */
public record Handover(
        Address from, Address to, String why, Duration paused, Comparison comparison, String leftBehind) {
    /** How far the two servers' transactions could be compared. */
    public enum Comparison {
        MADE,
        OLD_SERVER_NOT_ASKED,
        NO_GTIDS
    }

    /** The transactions that were left behind, in words. */
    public String describeLeftBehind() {
        return switch (comparison) {
            case MADE -> leftBehind.isEmpty() ? "none" : leftBehind;
            case NO_GTIDS -> "unknown, as there are no GTIDs to compare";
            case OLD_SERVER_NOT_ASKED ->
                "unknown, as the old server could not be asked"
                        + (leftBehind.isEmpty() ? "" : "; at least " + leftBehind);
        };
    }
}
