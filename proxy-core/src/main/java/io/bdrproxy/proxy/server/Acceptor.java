package io.bdrproxy.proxy.server;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.channel.DefaultChannelPromise;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.socket.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Gives each new client to the event loop that has the fewest, or keeps it if that is nearly the one that accepts. */
final class Acceptor extends ChannelInboundHandlerAdapter {
    /** Waking another thread costs more than a login's own work, so a few more sessions here are the better deal. */
    private static final int SLACK = 4;

    private record Loop(EventLoop executor, AtomicInteger clients) {}

    private final List<Loop> loops = new ArrayList<>();
    private final Consumer<SocketChannel> onClient;

    /** {@code onClient} is called on the client's loop. */
    Acceptor(EventLoopGroup group, Consumer<SocketChannel> onClient) {
        group.forEach(executor -> loops.add(new Loop((EventLoop) executor, new AtomicInteger())));
        this.onClient = onClient;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object accepted) {
        SocketChannel client = (SocketChannel) accepted;
        Loop loop = choose();
        loop.clients().incrementAndGet();

        // The listener comes first. Added later, it could run after another loop had heard of the client's close.
        ChannelPromise registration = new DefaultChannelPromise(client, loop.executor()).addListener(registered -> {
            client.closeFuture().addListener(closed -> loop.clients().decrementAndGet());
            if (registered.isSuccess()) {
                onClient.accept(client);
            }
        });
        var unused = loop.executor().register(registration);
    }

    private Loop choose() {
        Loop best = loops.getFirst();
        for (Loop loop : loops) {
            best = weight(loop) < weight(best) ? loop : best;
        }
        return best;
    }

    private static int weight(Loop loop) {
        return loop.clients().get() - (loop.executor().inEventLoop() ? SLACK : 0);
    }
}
