package io.bdrproxy.proxy.server;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MessageSizeEstimator;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.RecvByteBufAllocator;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollChannelOption;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioChannelOption;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import jdk.net.ExtendedSocketOptions;

/** The event loops and the socket settings: epoll where it loads, else the JDK's selector. */
final class Transport {
    /** A peer whose host has died is dropped, and its locks freed, after 30 + 3 * 5 seconds of silence. */
    private static final int KEEPALIVE_IDLE = 30;

    private static final int KEEPALIVE_DELAY = 10;
    private static final int KEEPALIVE_INTERVAL = 5;
    private static final int KEEPALIVE_PROBES = 3;

    private static final int LOOPS = Runtime.getRuntime().availableProcessors();

    /** Above the largest read, so that a peer that keeps up never trips it. */
    private static final WriteBufferWaterMark WATER_MARK = new WriteBufferWaterMark(64 << 10, 320 << 10);

    /** What waits for a slow peer counts with the whole of its buffer, so that the mark limits memory. */
    private static final MessageSizeEstimator CAPACITY = () -> message -> ((ByteBuf) message).capacity();

    /** A command's buffer may be kept until its reply has come, so it is small. */
    private final RecvByteBufAllocator commandReads = reads(512);

    /** A server sends 16 KB at a time, and a result that follows small replies should not take two reads. */
    private final RecvByteBufAllocator replyReads = reads(16 << 10);

    /** Chunks of 1 MB, and no cache of its own in each virtual thread. */
    private final ByteBufAllocator allocator = new PooledByteBufAllocator(true, LOOPS, LOOPS, 8192, 7, 256, 64, false);

    private final boolean epoll = Epoll.isAvailable();
    private final EventLoopGroup loops = new MultiThreadIoEventLoopGroup(
            LOOPS, new DefaultThreadFactory("relay"), epoll ? EpollIoHandler.newFactory() : NioIoHandler.newFactory());

    /** One read for each readiness event, so that a large result cannot starve the loop's other sessions. */
    private static RecvByteBufAllocator reads(int smallest) {
        return new AdaptiveRecvByteBufAllocator(smallest, Math.max(smallest, 2048), 256 << 10).maxMessagesPerRead(1);
    }

    EventLoopGroup loops() {
        return loops;
    }

    ChannelFuture listen(InetSocketAddress address, Consumer<SocketChannel> onClient) {
        return new ServerBootstrap()
                .group(loops)
                .channel(epoll ? EpollServerSocketChannel.class : NioServerSocketChannel.class)
                .option(ChannelOption.SO_REUSEADDR, true)
                .handler(new Acceptor(loops, client -> {
                    configure(client, client.eventLoop(), commandReads);
                    onClient.accept(client);
                }))
                // The bootstrap insists on one, though the acceptor leaves it no child.
                .childHandler(new ChannelInboundHandlerAdapter())
                .bind(address);
    }

    /** A channel that the caller will register with this loop. */
    SocketChannel newChannel(EventLoop loop) {
        SocketChannel channel = epoll ? new EpollSocketChannel() : new NioSocketChannel();
        // The login's deadline covers the connection.
        channel.config().setConnectTimeoutMillis(0);
        configure(channel, loop, replyReads);
        return channel;
    }

    private void configure(SocketChannel channel, EventLoop loop, RecvByteBufAllocator reads) {
        var config = channel.config();
        config.setAllocator(allocator);
        config.setRecvByteBufAllocator(reads);
        config.setWriteBufferWaterMark(WATER_MARK);
        config.setMessageSizeEstimator(CAPACITY);
        // A connection that ends within seconds is spared these four system calls.
        Future<?> timer = loop.schedule(() -> keepAlive(channel), KEEPALIVE_DELAY, TimeUnit.SECONDS);
        channel.closeFuture().addListener(closed -> timer.cancel(false));
    }

    private void keepAlive(SocketChannel channel) {
        var config = channel.config();
        config.setKeepAlive(true);
        config.setOption(
                epoll ? EpollChannelOption.TCP_KEEPIDLE : NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPIDLE),
                KEEPALIVE_IDLE);
        config.setOption(
                epoll ? EpollChannelOption.TCP_KEEPINTVL : NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPINTERVAL),
                KEEPALIVE_INTERVAL);
        config.setOption(
                epoll ? EpollChannelOption.TCP_KEEPCNT : NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPCOUNT),
                KEEPALIVE_PROBES);
    }
}
