package io.bdrproxy.proxy.leg;

import io.netty.buffer.ByteBuf;

/** Sees each of the client's commands on its way to the server. */
public interface Tap {
    Tap NONE = (bytes, frame) -> {};

    /** The command that starts with this frame is about to be sent. A statement's id may be changed in place. */
    void sending(ByteBuf bytes, int frame);

    /** The next command is a PREPARE, and its source has this value. */
    default void preparing(byte[] text) {}
}
