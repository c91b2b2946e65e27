package io.bdrproxy.proxy.relay;

import io.netty.buffer.ByteBuf;

/** Decides which commands the relay may pass by itself, and takes the others. */
public interface Gate {
    /** How many bytes of a command, or all if it is shorter, have arrived when the gate is asked. */
    int HEAD = 7;

    /** What the relay is to do with a command. */
    enum Passage {
        PASS,
        /** More of it must arrive first. */
        UNDECIDED,
        DIVERT
    }

    /** Looks at the command that starts with this frame. It must not keep the buffer. */
    Passage inspect(ByteBuf bytes, int frame);

    /** Takes a whole command, once every earlier reply has arrived. The relay rests until it is resumed. */
    void divert(byte[] command);
}
