package io.bdrproxy.proxy.leg;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bdrproxy.cluster.topology.Oversight;
import io.bdrproxy.protocol.message.ErrorPacket;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoop;
import io.netty.channel.socket.SocketChannel;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The client's connection and the backend's, on one event loop.
 *
 * <p>The back-pressure rule: a leg is read only while the other can be written. The client is also left unread once
 * {@value #WAITING_BYTES} bytes wait for a phase that is busy. Until then it is read, so that its death is seen.
 */
public final class Legs {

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
    public Leg attach(SocketChannel channel, InetSocketAddress server, @Nullable Oversight oversight) {
        var leg = new Leg(channel, budget);
        dialled = server;
        withholding = oversight == null ? null : new Withholding(this, leg, oversight, () -> phase().backendReady());
        backendListener = new Listener(leg);
        channel.pipeline().addLast(backendListener);
        backend = leg;
        return leg;
    }

    /** The backend's address, with the name by which it was found. */
    public InetSocketAddress dialled() {
        return Objects.requireNonNull(dialled);
    }

    /** Empty unless the backend's site has agents. */
    public Optional<Withholding> withholding() {
        return Optional.ofNullable(withholding);
    }

    private boolean isWithholding() {
        return withholding != null && withholding.isOn() && !ended;
    }

    public boolean hasBackend() {
        return backend != null;
    }

    public boolean hasBackend(Leg leg) {
        return leg.equals(backend);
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
        try {
            loop().execute(() -> run(step));
        } catch (RejectedExecutionException e) {
            // The proxy has stopped, and its loops closed their connections as they ended.
        }
    }

    /** Runs a step that no read caused, and then does what follows a read. */
    public void run(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException | OutOfMemoryError e) {
            abort(e);
        }
        settle();
    }

    /** Ends the session for a failure that the backend leg did not cause. */
    public void abort(Throwable failure) {
        Failures.endSession(this, true, failure);
    }

    /** Sends the client an error, and ends the session. */
    public void fail(ErrorPacket error, CloseCause cause) {
        fail(error, cause, error.message());
    }

    /** The same, with more for the log than the client is told. */
    public void fail(ErrorPacket error, CloseCause cause, String detail) {
        if (!ended) {
            if (phase == null || !phase.hasCutPacket()) {
                client.send(client.hasSpoken() ? error.encode(UTF_8) : error.encodeAsGreeting());
            }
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
                if (withholding != null && !ended) {
                    withholding.received();
                }
                if (!isWithholding()) {
                    phase().backendReady();
                }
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
                Failures.endSession(Legs.this, isClient, failure);
            }
            if (!isClient) {
                leg.close(BACKEND_FLUSH);
            }
            settle();
        }
    }
}
