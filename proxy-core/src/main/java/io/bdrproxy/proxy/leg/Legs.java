package io.bdrproxy.proxy.leg;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bdrproxy.cluster.topology.Oversight;
import io.bdrproxy.protocol.frame.MalformedPacketException;
import io.bdrproxy.protocol.message.ErrorPacket;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoop;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.codec.CodecException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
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

    private static final Duration DETACHED_LIFE = Duration.ofSeconds(10);

    private final Leg client;
    private final MemoryBudget budget;
    private final BiConsumer<CloseCause, String> onClose;
    private @Nullable Leg backend;
    private @Nullable Listener backendListener;
    private @Nullable Phase phase;
    private @Nullable InetSocketAddress dialled;
    private @Nullable Oversight oversight;
    private @Nullable Withholding withholding;
    private boolean assembling;
    private boolean quitting;
    private boolean ended;

    /** @param onClose told once, with the cause and any detail for the log */
    public Legs(SocketChannel client, MemoryBudget budget, BiConsumer<CloseCause, String> onClose) {
        this.client = new Leg(client, budget);
        this.budget = budget;
        this.onClose = onClose;
        client.pipeline().addLast(new Listener(this.client));
    }

    /** Makes this new channel the backend leg. */
    public Leg attach(SocketChannel channel, InetSocketAddress server, @Nullable Oversight serversOversight) {
        dialled = server;
        oversight = serversOversight;
        withholding = null;
        var leg = new Leg(channel, budget);
        backendListener = new Listener(leg);
        channel.pipeline().addLast(backendListener);
        backend = leg;
        return leg;
    }

    /** The backend's address, with the name by which it was found. */
    public InetSocketAddress dialled() {
        return Objects.requireNonNull(dialled);
    }

    /** The server has accepted a login. Goes on if that account may stay, and watches over the replies from then on. */
    public void admit(String user, Runnable admitted, Consumer<String> refused) {
        Oversight asked = oversight;
        if (asked == null) {
            admitted.run();
            return;
        }
        whenAnswered(asked.admit(user), refusal -> {
            if (refusal.isEmpty()) {
                withholding = asked.isOver() ? null : new Withholding(asked);
                admitted.run();
            } else {
                refused.accept(refusal);
            }
        });
    }

    /** From here on the backend leg carries only the proxy's own queries. */
    public void stopWithholding() {
        withholding = null;
    }

    /** The answer counts only while the session has the same backend leg. */
    private void whenAnswered(CompletionStage<String> answer, Consumer<String> step) {
        Leg leg = backend();
        answer.thenAccept(text -> execute(() -> {
            if (!ended && leg.equals(backend)) {
                step.accept(text);
            }
        }));
    }

    private void backendRead() {
        Withholding held = withholding;
        if (held != null && !ended && held.doubts()) {
            whenAnswered(held.oversight.confirm(), doubt -> {
                held.settle();
                if (!doubt.isEmpty()) {
                    // No packet is sent, since a reply may be half told. A lost connection says that the outcome is
                    // unknown.
                    end(CloseCause.UNCONFIRMED, doubt);
                } else if (!held.isOn()) {
                    phase().backendReady();
                }
            });
        }
        if (!isWithholding()) {
            phase().backendReady();
        }
    }

    private boolean isWithholding() {
        return withholding != null && withholding.isOn() && !ended;
    }

    public boolean hasBackend() {
        return backend != null;
    }

    /** Takes the backend leg, if any, off the session. Until the server closes it, its bytes go to the reader. */
    public void detachBackend(Consumer<Leg> reader) {
        Leg leg = backend;
        if (leg != null) {
            Objects.requireNonNull(backendListener).detachedReader = reader;
            backend = null;
            leg.setReading(true);
            leg.closeWithin(DETACHED_LIFE);
            reader.accept(leg);
            leg.flush();
        }
    }

    /** Takes the backend leg, if any, off the session, and closes it. */
    public void dropBackend() {
        Leg leg = backend;
        detachBackend(dropped -> dropped.inbox().clear());
        if (leg != null) {
            leg.close(BACKEND_FLUSH);
        }
    }

    /** Runs a step on the event loop after a delay. */
    public Future<?> schedule(Duration delay, Runnable step) {
        return loop().schedule(() -> run(step), delay.toNanos(), TimeUnit.NANOSECONDS);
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
        if (backend != null && backend.inbox().size() > 0 && !isWithholding()) {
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

    public void end(CloseCause cause, String detail) {
        if (!ended) {
            ended = true;
            client.inbox().clear();
            client.close(CLIENT_FLUSH);
            onClose.accept(quitting ? CloseCause.CLIENT_QUIT : cause, detail);
            if (phase != null) {
                phase.ended();
            }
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

    private void settle() {
        client.flush();
        Leg server = backend;
        if (server != null) {
            if (server.flush() && withholding != null) {
                withholding.sent();
            }
            server.setReading(ended || (client.isWritable() && !isWithholding()));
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
            case IOException e when byClient -> end(CloseCause.CLIENT_LOST);
            // The phase hears of it as of any other close.
            case IOException e -> {}
            default -> {
                LOG.error("A session failed", failure);
                end(CloseCause.INTERNAL_ERROR);
            }
        }
        if (!byClient) {
            leg.close(BACKEND_FLUSH);
        }
    }

    private final class Listener extends ChannelInboundHandlerAdapter {
        private final Leg leg;
        private final boolean isClient;
        private @Nullable Consumer<Leg> detachedReader;

        Listener(Leg leg) {
            this.leg = leg;
            this.isClient = leg.equals(client);
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            ByteBuf bytes = (ByteBuf) message;
            if (detachedReader != null) {
                leg.inbox().add(bytes);
                detachedReader.accept(leg);
                leg.flush();
            } else if (!isClient) {
                leg.inbox().add(bytes);
                backendRead();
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
            run(() -> {
                if (isClient) {
                    end(CloseCause.CLIENT_LOST);
                } else if (detachedReader == null && (ended || quitting || !phase().outlivesBackend())) {
                    end(CloseCause.BACKEND_CLOSED);
                    phase().backendClosed();
                }
            });
            leg.inbox().clear();
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
            if (detachedReader == null) {
                failed(leg, failure);
            } else {
                leg.close(BACKEND_FLUSH);
            }
            settle();
        }
    }
}
