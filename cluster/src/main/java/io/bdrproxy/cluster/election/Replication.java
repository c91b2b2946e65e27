package io.bdrproxy.cluster.election;

import io.bdrproxy.cluster.service.Address;
import org.jspecify.annotations.Nullable;

/**
 * A server's default replication channel.
 *
 * @param source as it was given; null if there is no channel
 * @param sourceOrigin what stands in GTIDs for the server that it last reached
 * @param delayed whether it applies late on purpose
 * @param readError why it cannot read, or the empty string
 * @param applyError why it has stopped applying, or the empty string
 */
public record Replication(
        @Nullable Address source,
        String sourceOrigin,
        boolean byGtid,
        Reading reading,
        boolean applying,
        boolean delayed,
        History received,
        String readError,
        String applyError) {
    public static final Replication NONE =
            new Replication(null, "", false, Reading.STOPPED, false, false, History.EMPTY, "", "");

    /** The state of the thread that reads from the source. */
    public enum Reading {
        STOPPED,
        CONNECTING,
        RUNNING
    }

    /** A channel that was set up by hand may know the server by another name. */
    public boolean readsFrom(Address address, String origin) {
        return address.equals(source) || (reading == Reading.RUNNING && sourceOrigin.equals(origin));
    }
}
