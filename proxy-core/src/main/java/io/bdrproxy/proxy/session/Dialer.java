package io.bdrproxy.proxy.session;

import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.proxy.leg.ClientError;
import io.bdrproxy.proxy.leg.CloseCause;
import io.bdrproxy.proxy.leg.Legs;
import io.bdrproxy.proxy.login.AccountCheck;
import io.netty.channel.ChannelFuture;
import io.netty.channel.socket.SocketChannel;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Opens a session's backend leg, on the client's event loop. */
public final class Dialer {
    private final Address backend;
    private final Supplier<SocketChannel> channels;
    private final @Nullable InetAddress literal;

    public Dialer(Address backend, Supplier<SocketChannel> channels) {
        this.backend = backend;
        this.channels = channels;
        this.literal = NetUtil.createInetAddressFromIpAddressString(backend.host());
    }

    void dial(Legs legs) {
        if (literal != null) {
            connect(legs, literal);
            return;
        }
        Thread.startVirtualThread(() -> {
            try {
                InetAddress resolved = InetAddress.getByName(backend.host());
                legs.execute(() -> connect(legs, resolved));
            } catch (UnknownHostException e) {
                legs.execute(() -> unreachable(legs, e));
            }
        });
    }

    private void connect(Legs legs, InetAddress server) {
        if (legs.ended()) {
            return;
        }
        SocketChannel channel = channels.get();
        channel.pipeline().addLast(legs.attach(channel));
        ChannelFuture registered = legs.loop().register(channel);
        ChannelFuture connected = registered.cause() != null
                ? registered
                : channel.connect(new InetSocketAddress(server, backend.port()), source(legs, server));
        var unused = connected.addListener(result -> {
            if (!result.isSuccess()) {
                legs.run(() -> unreachable(legs, result.cause()));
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

    private void unreachable(Legs legs, Throwable cause) {
        legs.fail(
                ClientError.BACKEND_UNAVAILABLE.saying("bdr-proxy cannot reach its database; its log has the cause"),
                CloseCause.BACKEND_UNREACHABLE,
                backend + ": " + cause.getMessage());
    }
}
