package io.bdrproxy.proxy.session;

import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.topology.Snapshot;
import io.bdrproxy.cluster.topology.Topology;
import io.bdrproxy.proxy.leg.ClientError;
import io.bdrproxy.proxy.leg.CloseCause;
import io.bdrproxy.proxy.leg.Legs;
import io.bdrproxy.proxy.login.AccountCheck;
import io.netty.channel.ChannelFuture;
import io.netty.channel.EventLoop;
import io.netty.channel.socket.SocketChannel;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Opens a session's backend leg, on the client's event loop. */
public final class Dialer {
    private final Topology topology;
    private final Function<EventLoop, SocketChannel> channels;

    public Dialer(Topology topology, Function<EventLoop, SocketChannel> channels) {
        this.topology = topology;
        this.channels = channels;
    }

    void dial(Legs legs) {
        Snapshot snapshot = topology.current();
        if (snapshot.server() == null) {
            unreachable(legs, snapshot.reason());
        } else {
            connect(legs, snapshot.server());
        }
    }

    private void connect(Legs legs, InetSocketAddress server) {
        if (legs.ended()) {
            return;
        }
        SocketChannel channel = channels.apply(legs.loop());
        channel.pipeline().addLast(legs.attach(channel));
        ChannelFuture registered = legs.loop().register(channel);
        ChannelFuture connected =
                registered.cause() != null ? registered : channel.connect(server, source(legs, server.getAddress()));
        var unused = connected.addListener(result -> {
            if (!result.isSuccess()) {
                legs.run(() -> unreachable(
                        legs, Address.of(server) + ": " + result.cause().getMessage()));
                legs.closeBackend();
            }
        });
    }

    /**
     * From localhost, a server on the proxy's own host would choose among its localhost accounts. For a client from
     * elsewhere the proxy dials from the address that the client reached, so that the server chooses among the others.
     */
    private static @Nullable InetSocketAddress source(Legs legs, InetAddress server) {
        InetAddress client = legs.client().peer();
        if (!server.isLoopbackAddress() || AccountCheck.isLocalhost(client)) {
            return null;
        }
        InetAddress own = client.isLoopbackAddress() ? client : legs.client().local();
        return own.getClass().equals(server.getClass()) ? new InetSocketAddress(own, 0) : null;
    }

    private void unreachable(Legs legs, String cause) {
        legs.fail(
                ClientError.BACKEND_UNAVAILABLE.saying("bdr-proxy cannot reach its database; its log has the cause"),
                CloseCause.BACKEND_UNREACHABLE,
                cause);
    }
}
