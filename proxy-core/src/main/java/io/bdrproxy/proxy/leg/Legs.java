package io.bdrproxy.proxy.leg;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bdrproxy.protocol.frame.MalformedPacketException;
import io.bdrproxy.protocol.message.ErrorPacket;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoop;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.codec.CodecException;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.function.BiConsumer;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The client's connection and the backend's, on one event loop.
 *
 * <p>The back-pressure rule: a leg is read only while the other can be written. The client is also left unread once
 * {@value #WAITING_BYTES} bytes wait for a phase that is busy. Until then it is read, so that its death is seen.
 */
public final class Legs {
    private static final Logger LOG = LoggerFactory.getLogger(Legs.class);
    private static final int WAITING_BYTES = 512 << 10;
    private static final Duration CLIENT_FLUSH = Duration.ofSeconds(30);
    private static final Duration BACKEND_FLUSH = Duration.ofSeconds(2);

    private final Leg client;
    private final MemoryBudget budget;
    private final BiConsumer<CloseCause, String> onClose;
    private @Nullable Leg backend;
    private @Nullable Phase phase;
    private boolean assembling;
    private boolean quitting;
    private boolean ended;

    /** @param onClose told once, with the cause and any detail for the log */
    public Legs(SocketChannel client, MemoryBudget budget, BiConsumer<CloseCause, String> onClose) {
        this.client = new Leg(client, budget);
        this.budget = budget;
        this.onClose = onClose;
    }

    /** Starts to listen to the client. */
    public void start(Phase first) {
        phase = first;
        client.channel().pipeline().addLast(new Listener(client));
    }

    /** The handler that makes this new channel the backend leg. */
    public ChannelHandler attach(SocketChannel channel) {
        backend = new Leg(channel, budget);
        return new Listener(backend);
    }

    public Leg client() {
        return client;
    }

    public Leg backend() {
        return Objects.requireNonNull(backend);
    }

    public EventLoop loop() {
        return client.channel().eventLoop();
    }

    public boolean ended() {
        return ended;
    }

    /** Hands both legs, with whatever waits in them, to another phase. */
    public void enter(Phase next) {
        phase = next;
        assembling = false;
        if (backend != null && backend.inbox().size() > 0) {
            next.backendReady();
        }
        if (!ended && phase().equals(next)) {
            next.clientReady();
        }
    }

    /** Says whether the phase needs more of the client's bytes before it can take any. */
    public void setAssembling(boolean needsMore) {
        assembling = needsMore;
    }

    /** The client has said goodbye, so whichever leg closes first, the session ended in order. */
    public void expectClose() {
        quitting = true;
    }

    /** Runs a step on the event loop, for a caller on another thread. */
    public void execute(Runnable step) {
        loop().execute(() -> run(step));
    }

    /** Runs a step that no read caused, and then does what follows a read. */
    public void run(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException | OutOfMemoryError e) {
            failed(client, e);
        }
        settle();
    }

    /** Ends the session for a failure on another thread. */
    public void abort(Throwable failure) {
        failed(client, failure);
    }

    /** Sends the client an error, and ends the session. */
    public void fail(ErrorPacket error, CloseCause cause) {
        fail(error, cause, error.message());
    }

    /** The same, with more for the log than the client is told. */
    public void fail(ErrorPacket error, CloseCause cause, String detail) {
        if (!ended) {
            client.send(client.hasSpoken() ? error.encode(UTF_8) : error.encodeAsGreeting());
            end(cause, detail);
        }
    }

    public void end(CloseCause cause) {
        end(cause, "");
    }

    private void end(CloseCause cause, String detail) {
        if (!ended) {
            ended = true;
            client.inbox().clear();
            client.close(CLIENT_FLUSH);
            onClose.accept(quitting ? CloseCause.CLIENT_QUIT : cause, detail);
            phase().ended();
        }
    }

    /** After a goodbye the server is left to close first, or the proxy's ports would pile up in TIME_WAIT. */
    public void closeBackend() {
        if (backend != null) {
            if (quitting) {
                backend.closeWithin(BACKEND_FLUSH);
            } else {
                backend.close(BACKEND_FLUSH);
            }
        }
    }

    public void closeBackendWithin(Duration deadline) {
        if (backend != null) {
            backend.closeWithin(deadline);
        }
    }

    private void settle() {
        client.flush();
        Leg server = backend;
        if (server != null) {
            server.flush();
            server.setReading(ended || client.isWritable());
        }
        boolean room = assembling || client.inbox().size() < WAITING_BYTES;
        client.setReading(ended || (room && (server == null || server.isWritable())));
    }

    private Phase phase() {
        return Objects.requireNonNull(phase);
    }

    private void failed(Leg leg, Throwable failure) {
        boolean byClient = leg.equals(client);
        Throwable cause =
                failure instanceof CodecException && failure.getCause() != null ? failure.getCause() : failure;
        String message = String.valueOf(cause.getMessage());
        switch (cause) {
            case MalformedPacketException e ->
                fail(
                        ClientError.MALFORMED_PACKET.saying("bdr-proxy got a malformed packet from the "
                                + (byClient ? "client" : "server") + ": " + message),
                        byClient ? CloseCause.CLIENT_MALFORMED : CloseCause.BACKEND_MALFORMED);
            case Inbox.FullException e ->
                fail(
                        ClientError.PACKET_TOO_LARGE.saying("bdr-proxy cannot take this packet: " + message),
                        CloseCause.PACKET_TOO_LARGE);
            case SSLException e when byClient -> end(CloseCause.CLIENT_TLS_FAILED);
            case SSLException e ->
                fail(
                        ClientError.BACKEND_UNAVAILABLE.saying(
                                "TLS from bdr-proxy to the database failed; the proxy's log has the cause"),
                        CloseCause.BACKEND_TLS_FAILED,
                        message);
            case IOException e -> end(byClient ? CloseCause.CLIENT_LOST : CloseCause.BACKEND_CLOSED);
            default -> {
                LOG.error("A session failed", failure);
                end(CloseCause.INTERNAL_ERROR);
            }
        }
        if (!byClient) {
            closeBackend();
        }
    }

    private final class Listener extends ChannelInboundHandlerAdapter {
        private final Leg leg;
        private final boolean isClient;

        Listener(Leg leg) {
            this.leg = leg;
            this.isClient = leg.equals(client);
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            ByteBuf bytes = (ByteBuf) message;
            if (!isClient) {
                leg.inbox().add(bytes);
                phase().backendReady();
            } else if (ended) {
                bytes.release();
            } else {
                leg.inbox().add(bytes);
                phase().clientReady();
            }
        }

        @Override
        public void channelReadComplete(ChannelHandlerContext context) {
            settle();
        }

        /** It fires in the middle of a write or a flush, so the phase is told afterwards. */
        @Override
        public void channelWritabilityChanged(ChannelHandlerContext context) {
            if (leg.isWritable()) {
                execute(() -> {
                    if (!ended) {
                        phase().clientReady();
                    }
                });
            }
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            end(isClient ? CloseCause.CLIENT_LOST : CloseCause.BACKEND_CLOSED);
            if (!isClient) {
                leg.inbox().clear();
                phase().backendClosed();
            }
            settle();
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
            failed(leg, failure);
            settle();
        }
    }
}
