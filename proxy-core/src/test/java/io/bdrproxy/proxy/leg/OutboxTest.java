package io.bdrproxy.proxy.leg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollSocketChannel;
import java.io.ByteArrayOutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class OutboxTest {
    @Test
    void bytesSentDirectlyNeverOvertakeThoseThatWait() throws Exception {
        assumeTrue(Epoll.isAvailable());
        var random = new Random(1);
        var loops = new MultiThreadIoEventLoopGroup(1, EpollIoHandler.newFactory());
        try (var listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Channel channel = new Bootstrap()
                    .group(loops)
                    .channel(EpollSocketChannel.class)
                    .option(ChannelOption.SO_SNDBUF, 64 << 10)
                    .handler(new ChannelInboundHandlerAdapter())
                    .connect(listener.getLocalSocketAddress())
                    .sync()
                    .channel();
            var outbox = new Outbox(channel);
            try (Socket peer = listener.accept()) {
                for (int round = 0; round < 5; round++) {
                    // The peer makes room while the loop is busy, so the socket could take the small one at once.
                    byte[] large = new byte[1 << 20];
                    byte[] small = new byte[1 + random.nextInt(100)];
                    random.nextBytes(large);
                    random.nextBytes(small);
                    var received = new ByteArrayOutputStream();
                    loops.submit(() -> {
                                send(outbox, channel, large);
                                received.writeBytes(peer.getInputStream()
                                        .readNBytes(peer.getInputStream().available()));
                                send(outbox, channel, small);
                                return null;
                            })
                            .sync();
                    received.writeBytes(
                            peer.getInputStream().readNBytes(large.length + small.length - received.size()));
                    assertThat(ByteBuffer.wrap(received.toByteArray()))
                            .isEqualTo(ByteBuffer.allocate(received.size())
                                    .put(large)
                                    .put(small)
                                    .flip());
                }
                loops.submit(() -> {
                            outbox.add(channel.alloc().ioBuffer().writeByte(7));
                            var unused = outbox.finish().addListener(ChannelFutureListener.CLOSE);
                        })
                        .sync();
                assertThat(peer.getInputStream().readAllBytes()).containsExactly(7);
            }
        } finally {
            loops.shutdownGracefully(0, 1, TimeUnit.SECONDS).sync();
        }
    }

    private static void send(Outbox outbox, Channel channel, byte[] bytes) {
        outbox.add(channel.alloc().ioBuffer(bytes.length).writeBytes(bytes));
        outbox.flush();
    }
}
