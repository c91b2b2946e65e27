package io.bdrproxy.proxy.guard;

import io.bdrproxy.protocol.message.ErrorPacket;
import java.util.List;

/** The end of a reply, which the client has yet to get. */
record Reply(List<byte[]> packets) {
    static Reply of(byte[] last) {
        return new Reply(List.of(last));
    }

    boolean failed() {
        return ErrorPacket.is(packets.getLast());
    }

    /** In the words of a stamp. */
    String outcome() {
        return failed() ? "error " + ErrorPacket.parse(packets.getLast()).code() : "ok";
    }
}
