package io.bdrproxy.proxy.dial;

import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.topology.Access;
import io.bdrproxy.cluster.topology.Oversight;
import io.bdrproxy.cluster.topology.Snapshot;
import io.bdrproxy.protocol.message.ErrorPacket;
import io.bdrproxy.protocol.message.Greeting;
import io.bdrproxy.proxy.leg.Leg;
import io.bdrproxy.proxy.leg.Legs;
import io.bdrproxy.proxy.leg.Phase;
import io.bdrproxy.proxy.login.AbandonedLogin;
import io.bdrproxy.proxy.login.AccountCheck;
import io.netty.channel.ChannelFuture;
import io.netty.channel.socket.SocketChannel;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** From no backend leg to a server's greeting. */
final class Dialling implements Phase {
    private static final Duration TICK = Duration.ofMillis(50);
    private static final int TICKS_BETWEEN_ATTEMPTS = 10;
    private static final String NO_ANSWER = "the database does not answer";

    private final Dialer dialer;
    private final Legs legs;
    private final boolean patient;
    private final Consumer<Arrival> next;
    private final long started = System.nanoTime();
    private @Nullable Future<?> timer;
    private Snapshot tried;
    private int ticksSinceAttempt;
    private String detail = NO_ANSWER;

    Dialling(Dialer dialer, Legs legs, boolean patient, Consumer<Arrival> next) {
        this.dialer = dialer;
        this.legs = legs;
        this.patient = patient;
        this.next = next;
        this.tried = dialer.topology().current();
    }

    void start() {
        legs.enter(this);
        timer = legs.schedule(TICK, this::tick);
        attempt();
    }

    private static boolean isUsable(Snapshot snapshot) {
        return snapshot.access() == Access.OPEN || snapshot.access() == Access.DEMOTED;
    }

    private void attempt() {
        tried = dialer.topology().current();
        ticksSinceAttempt = 0;
        Oversight oversight = dialer.topology().oversight();
        InetSocketAddress server = tried.server();
        if (server == null || !isUsable(tried)) {
            return;
        }
        SocketChannel channel = dialer.channels().apply(legs.loop());
        Leg leg = legs.attach(channel, server, oversight);
        ChannelFuture registered = legs.loop().register(channel);
        ChannelFuture connected =
                registered.cause() != null ? registered : channel.connect(server, source(server.getAddress()));
        connected.addListener(result -> {
            if (!result.isSuccess() && legs.hasBackend(leg)) {
                legs.run(() -> {
                    legs.dropBackend();
                    failed(Address.of(server) + ": " + result.cause().getMessage());
                });
            }
        });
    }

    /**
     * From localhost, a server on the proxy's own host would choose among its localhost accounts. For a client from
     * elsewhere the proxy dials from the address that the client reached, so that the server chooses among the others.
     */
    private @Nullable InetSocketAddress source(InetAddress server) {
        InetAddress client = legs.client().peer();
        if (!server.isLoopbackAddress() || AccountCheck.isLocalhost(client)) {
            return null;
        }
        InetAddress own = client.isLoopbackAddress() ? client : legs.client().local();
        return own.getClass().equals(server.getClass()) ? new InetSocketAddress(own, 0) : null;
    }

    private void failed(String cause) {
        detail = cause;
        dialer.topology().serverFailed();
        if (!patient) {
            finish(new Arrival.Unreachable("its log has the cause", detail));
        }
    }

    private void tick() {
        Snapshot now = dialer.topology().current();
        Duration limit = patient ? dialer.holdTimeout() : dialer.loginTimeout();
        if (System.nanoTime() - started > limit.toNanos()) {
            AbandonedLogin.beforeResponse(legs, null);
            String reason = (isUsable(now) ? NO_ANSWER : now.reason()) + " (waited " + limit.toMillis() + " ms)";
            finish(new Arrival.Unreachable(reason, isUsable(now) ? detail : now.reason()));
            return;
        }
        timer = legs.schedule(TICK, this::tick);
        boolean changed = now.generation() != tried.generation() || isUsable(now) != isUsable(tried);
        if (changed) {
            AbandonedLogin.beforeResponse(legs, null);
            attempt();
        } else if (++ticksSinceAttempt % TICKS_BETWEEN_ATTEMPTS == 0) {
            if (legs.hasBackend()) {
                dialer.topology().serverFailed();
            } else {
                attempt();
            }
        }
    }

    @Override
    public void backendReady() {
        byte[] packet = legs.backend().receive();
        if (packet == null) {
            return;
        }
        if (ErrorPacket.is(packet)) {
            legs.dropBackend();
            finish(new Arrival.Refused(ErrorPacket.parse(packet)));
            return;
        }
        var greeting = new Greeting(packet);
        if (patient && dialer.threadIds().isReserved(greeting.connectionId())) {
            AbandonedLogin.beforeResponse(legs, greeting);
            attempt();
        } else {
            finish(new Arrival.Greeted(tried.generation(), greeting));
        }
    }

    @Override
    public boolean outlivesBackend() {
        legs.dropBackend();
        failed("the database closed the connection before its greeting");
        return true;
    }

    private void finish(Arrival arrival) {
        stopTimer();
        next.accept(arrival);
    }

    private void stopTimer() {
        if (timer != null) {
            timer.cancel(false);
        }
    }

    @Override
    public void clientReady() {}

    @Override
    public void ended() {
        stopTimer();
        AbandonedLogin.beforeResponse(legs, null);
    }
}
