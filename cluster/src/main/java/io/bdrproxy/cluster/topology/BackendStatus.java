package io.bdrproxy.cluster.topology;

import io.bdrproxy.cluster.dns.Lookup;
import io.bdrproxy.cluster.service.Address;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What an operator is shown about the backend. The counts run from the start of the process.
 *
 * @param name {@code backend.address}
 */
public record BackendStatus(Address name, Snapshot snapshot, Lookups lookups, Switchovers switchovers) {
    /** {@code lastAt} is when the last one ended, failed or not. */
    public record Lookups(
            long count,
            long failed,
            @Nullable Instant lastAt,
            @Nullable Lookup last) {
        static final Lookups NONE = new Lookups(0, 0, null, null);

        Lookups after(Lookup lookup, Instant time) {
            return new Lookups(count + 1, failed + (lookup instanceof Lookup.Failed ? 1 : 0), time, lookup);
        }
    }

    /** The lossy ones are known to have left transactions behind. */
    public record Switchovers(
            long count,
            long lossy,
            long sessionsMoved,
            long sessionsClosed,
            @Nullable Switchover last) {
        static final Switchovers NONE = new Switchovers(0, 0, 0, 0, null);
    }

    public record Switchover(Instant time, Handover handover, long sessionsMoved, long sessionsClosed) {}
}
