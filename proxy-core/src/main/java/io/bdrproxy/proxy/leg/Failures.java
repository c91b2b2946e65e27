package io.bdrproxy.proxy.leg;

import io.bdrproxy.protocol.frame.MalformedPacketException;
import io.netty.handler.codec.CodecException;
import java.io.IOException;
import javax.net.ssl.SSLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Whose fault an exception is, and what the client is told of it. */
final class Failures {
    private static final Logger LOG = LoggerFactory.getLogger(Failures.class);

    private Failures() {}

    static void endSession(Legs legs, boolean onClientLeg, Throwable failure) {
        Throwable cause =
                failure instanceof CodecException && failure.getCause() != null ? failure.getCause() : failure;
        String message = String.valueOf(cause.getMessage());
        switch (cause) {
            case MalformedPacketException e ->
                legs.fail(
                        ClientError.MALFORMED_PACKET.saying("bdr-proxy got a malformed packet from the "
                                + (onClientLeg ? "client" : "server") + ": " + message),
                        onClientLeg ? CloseCause.CLIENT_MALFORMED : CloseCause.BACKEND_MALFORMED);
            case Inbox.FullException e ->
                legs.fail(
                        ClientError.PACKET_TOO_LARGE.saying("bdr-proxy cannot take this packet: " + message),
                        CloseCause.PACKET_TOO_LARGE);
            case OutOfMemoryError e ->
                legs.fail(
                        ClientError.PACKET_TOO_LARGE.saying(
                                "bdr-proxy has no memory left for this command or its reply; raise -Xmx in BDR_JAVA_OPTS"),
                        CloseCause.PACKET_TOO_LARGE);
            case SSLException e when onClientLeg -> legs.end(CloseCause.CLIENT_TLS_FAILED);
            case SSLException e ->
                legs.fail(
                        ClientError.BACKEND_UNAVAILABLE.saying(
                                "TLS from bdr-proxy to the database failed; the proxy's log has the cause"),
                        CloseCause.BACKEND_TLS_FAILED,
                        message);
            case IOException e when onClientLeg -> legs.end(CloseCause.CLIENT_LOST);
            // The phase hears of it as of any other close.
            case IOException e -> {}
            default -> {
                LOG.error("A session failed", failure);
                legs.end(CloseCause.INTERNAL_ERROR);
            }
        }
    }
}
