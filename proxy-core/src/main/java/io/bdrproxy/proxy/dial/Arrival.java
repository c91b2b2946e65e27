package io.bdrproxy.proxy.dial;

import io.bdrproxy.protocol.message.ErrorPacket;
import io.bdrproxy.protocol.message.Greeting;

/** How dialling ended. */
public sealed interface Arrival {
    /** The session has a backend leg, on which a handshake response is due. */
    record Greeted(long generation, Greeting greeting) implements Arrival {}

    /** The server sent this in place of a greeting. */
    record Refused(ErrorPacket error) implements Arrival {}

    /** The first text is for the client, and the second for the log. */
    record Unreachable(String reason, String detail) implements Arrival {}
}
