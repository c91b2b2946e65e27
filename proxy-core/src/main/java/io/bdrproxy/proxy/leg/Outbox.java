package io.bdrproxy.proxy.leg;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.unix.Socket;
import io.netty.channel.unix.UnixChannel;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The bytes on their way out of one connection. Nearly always a flush has one buffer, which the socket takes whole. That
 * one is sent directly, since the way through Netty's queue costs as much as all the rest of relaying a query.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write shows as the channel going inactive.
final class Outbox {
    private final Channel channel;
    private @Nullable Socket socket;
    private @Nullable ByteBuf last;

    /** Whether Netty may still hold bytes, which nothing may overtake. */
    private boolean queued;

    Outbox(Channel channel) {
        this.channel = channel;
        this.socket = channel instanceof UnixChannel unix && unix.fd() instanceof Socket own ? own : null;
    }

    /** Takes over the buffer. */
    void add(ByteBuf bytes) {
        queueLast();
        last = bytes;
    }

    /** From now on every byte goes through the pipeline, where a layer will change it. */
    void useOnlyPipeline() {
        socket = null;
    }

    /** Returns whether there was anything to send. */
    boolean flush() {
        ByteBuf bytes = last;
        if (bytes == null) {
            return false;
        }
        if (sendDirectly(bytes)) {
            last = null;
            bytes.release();
        } else {
            queueLast();
            channel.flush();
        }
        return true;
    }

    /** Flushes for the last time. The future completes once everything has left. */
    ChannelFuture finish() {
        flush();
        useOnlyPipeline();
        return channel.writeAndFlush(Unpooled.EMPTY_BUFFER);
    }

    /** Returns whether all of the bytes have left. Only this thread closes the socket, so its descriptor is still ours. */
    private boolean sendDirectly(ByteBuf bytes) {
        if (socket == null || !channel.isActive() || !bytes.hasMemoryAddress() || isQueued()) {
            return false;
        }
        try {
            bytes.skipBytes(socket.sendAddress(bytes.memoryAddress(), bytes.readerIndex(), bytes.writerIndex()));
            return !bytes.isReadable();
        } catch (IOException e) {
            // Netty's own write fails too, and closes the channel.
            return false;
        }
    }

    private boolean isQueued() {
        queued = queued && channel.unsafe().outboundBuffer().totalPendingWriteBytes() > 0;
        return queued;
    }

    private void queueLast() {
        ByteBuf bytes = last;
        if (bytes != null) {
            last = null;
            queued = true;
            channel.write(bytes, channel.voidPromise());
        }
    }
}
