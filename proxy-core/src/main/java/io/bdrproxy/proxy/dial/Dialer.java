package io.bdrproxy.proxy.dial;

import io.bdrproxy.cluster.topology.Topology;
import io.bdrproxy.proxy.leg.Legs;
import io.netty.channel.EventLoop;
import io.netty.channel.socket.SocketChannel;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Function;

/** What dialling needs. A backend leg is opened on its client's event loop. */
public record Dialer(
        Topology topology,
        ThreadIds threadIds,
        Function<EventLoop, SocketChannel> channels,
        Duration loginTimeout,
        Duration holdTimeout) {
    /** Dials the master. If the backend has a name that could move, it goes on trying for the hold timeout. */
    public void dial(Legs legs, Consumer<Arrival> next) {
        new Dialling(this, legs, topology.canMove(), next).start();
    }

    public void dialOnce(Legs legs, Consumer<Arrival> next) {
        new Dialling(this, legs, false, next).start();
    }
}
