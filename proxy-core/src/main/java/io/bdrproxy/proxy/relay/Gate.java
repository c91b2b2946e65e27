package io.bdrproxy.proxy.relay;

import io.netty.buffer.ByteBuf;

/** Decides which commands the relay may pass by itself, and takes whatever else needs deciding. */
public interface Gate {
    /** How many bytes of a command, or all if it is shorter, have arrived when the gate is asked. */
    int HEAD = 7;

    /** What the relay is to do with a command. */
    enum Passage {
        PASS,
        /** More of it must arrive first. */
        UNDECIDED,
        /** It stays in the inbox, and the gate is asked again after the next reply or when the relay is nudged. */
        HOLD,
        DIVERT
    }

    /** Looks at the command that starts with this frame. It must not keep the buffer. */
    Passage inspect(ByteBuf bytes, int frame);

    /** Takes a whole command, once every earlier reply has arrived. The relay rests until it is resumed. */
    void divert(byte[] command);

    /** Every reply has arrived. */
    void idle();

    /** Whether "read-only", as the first reply to the only open command, is for the gate and not for the client. */
    boolean takesReadOnly();

    /** Takes that error. The relay rests until it is resumed. */
    void readOnly(byte[] error);

    /** Whether the session could go on if its idle backend leg closed. The server's last words then wait unsent. */
    boolean couldOutliveBackend();

    /** The idle backend leg has closed, and the session goes on. */
    void backendLost();
}
