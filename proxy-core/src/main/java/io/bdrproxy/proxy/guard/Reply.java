package io.bdrproxy.proxy.guard;

import io.bdrproxy.protocol.message.ErrorPacket;
import io.bdrproxy.protocol.message.Status;
import io.bdrproxy.proxy.conversation.Conversation;
import java.util.List;

/**
 * The end of a reply, which the client has yet to get.
 *
 * @param statusOffset where the last packet holds the status flags, unless it is an error
 */
record Reply(List<byte[]> packets, int statusOffset) {
    /** Both in an EOF and in an OK that counts no rows. */
    private static final int OWN_STATUS_OFFSET = 3;

    static Reply own(List<byte[]> packets) {
        return new Reply(packets, OWN_STATUS_OFFSET);
    }

    static Reply error(byte[] packet) {
        return own(List.of(packet));
    }

    /** The last packet of the reply that has just been relayed. */
    static Reply ofServer(byte[] last, Conversation conversation) {
        return new Reply(List.of(last), conversation.tracker().statusOffset());
    }

    boolean failed() {
        return ErrorPacket.is(packets.getLast());
    }

    /** Tells the client that the result of another statement follows. */
    void announceMore() {
        packets.getLast()[statusOffset] |= Status.MORE_RESULTS;
    }
}
