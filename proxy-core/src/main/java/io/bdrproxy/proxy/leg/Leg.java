package io.bdrproxy.proxy.leg;

import io.bdrproxy.protocol.frame.Compression;
import io.bdrproxy.protocol.frame.Frames;
import io.bdrproxy.protocol.frame.MalformedPacketException;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelInboundHandler;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.socket.SocketChannel;
import java.net.InetAddress;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One connection of a session. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write or close shows as the channel going inactive.
public final class Leg {
    private final SocketChannel channel;
    private final Inbox inbox;
    private final Outbox outbox;
    private int sequence;

    private boolean spoken;
    private boolean compressed;
    private boolean reading = true;

    Leg(SocketChannel channel, MemoryBudget budget) {
        this.channel = channel;
        this.inbox = new Inbox(budget, channel);
        this.outbox = new Outbox(channel);
        channel.config()
                .setRecvByteBufAllocator(new ReadsInPlace(channel.config().getRecvByteBufAllocator(), inbox));
    }

    public Inbox inbox() {
        return inbox;
    }

    public InetAddress peer() {
        return channel.remoteAddress().getAddress();
    }

    public InetAddress local() {
        return channel.localAddress().getAddress();
    }

    /** It turns false a moment before the phase hears of the close. */
    public boolean isOpen() {
        return channel.isOpen();
    }

    public boolean isWritable() {
        return channel.isWritable();
    }

    /** Sends bytes as they are, and takes them over. */
    public void pass(ByteBuf bytes) {

        spoken = true;
        outbox.add(bytes);
    }

    /** Sends a packet as the next of the exchange. */
    public void send(byte[] payload) {
        pass(Frames.encode(channel.alloc(), payload, sequence));
        sequence = (sequence + Frames.count(payload.length)) & 0xFF;
    }

    /** Sends a packet as the first of a new exchange. */
    public void sendCommand(byte[] payload) {
        sendCommand(payload, Tap.NONE);
    }

    public void sendCommand(byte[] payload, Tap tap) {
        ByteBuf frames = Frames.encode(channel.alloc(), payload, 0);
        sequence = Frames.count(payload.length) & 0xFF;
        try {
            tap.sending(frames, 0);
        } catch (RuntimeException e) {
            frames.release();
            throw e;
        }
        pass(frames);
    }

    /** Sends the other leg's whole frames as the next of this leg's exchange, and takes them over. */
    public void passRenumbered(ByteBuf frames) {
        for (int frame = frames.readerIndex();
                frame < frames.writerIndex();
                frame += Frames.HEADER + Frames.length(frames, frame)) {
            Frames.setSequence(frames, frame, sequence);
            sequence = (sequence + 1) & 0xFF;
        }
        pass(frames);
    }

    /** Takes the next packet if it has arrived whole. The exchange goes on from its number. */
    public byte @Nullable [] receive() {
        ByteBuf bytes = inbox.bytes();
        int end = Frames.packetEnd(bytes, bytes.readerIndex());
        if (end < 0) {
            return null;
        }
        int first = Frames.sequence(bytes, bytes.readerIndex());
        ByteBuf packet = inbox.take(end - bytes.readerIndex());
        try {
            byte[] payload = Frames.read(packet);
            sequence = (first + Frames.count(payload.length)) & 0xFF;
            return payload;
        } finally {
            packet.release();
        }
    }

    /** Like {@link #receive}, for a packet that must be the next of the exchange and no larger than this. */
    public byte @Nullable [] receiveInTurn(int maxLength) {
        if (inbox.size() >= Frames.HEADER) {
            ByteBuf bytes = inbox.bytes();
            if (Frames.length(bytes, bytes.readerIndex()) > maxLength) {
                throw new MalformedPacketException("a packet is larger than the " + maxLength + " bytes allowed here");
            }
            if (!compressed && Frames.sequence(bytes, bytes.readerIndex()) != sequence) {
                throw new MalformedPacketException("a packet is out of order");
            }
        }
        return receive();
    }

    /** Sets the number of the next packet that is sent. */
    public void continueAt(int next) {
        sequence = next;
    }

    /** Whether the next packet is the first of an exchange. */
    public boolean atCommand() {
        return inbox.size() >= Frames.HEADER
                && Frames.sequence(inbox.bytes(), inbox.bytes().readerIndex()) == 0;
    }

    /** Whether anything has been sent. */
    public boolean hasSpoken() {
        return spoken;
    }

    /** Puts TLS under the leg. */
    public void startTls(ChannelInboundHandler tls) {
        addLayer(tls);
    }

    /** Compresses from the next byte on, in both directions. */
    public void startCompression(Compression method) {
        compressed = true;
        addLayer(new CompressionCodec(method));
    }

    /** Under compression, clients number their packets in several ways, and servers do not check. */
    public boolean isCompressed() {
        return compressed;
    }

    /** Bytes that the peer sent ahead belong to the new layer. */
    private void addLayer(ChannelInboundHandler layer) {
        flush();
        outbox.useOnlyPipeline();
        inbox.stopLending();
        ChannelPipeline pipeline = channel.pipeline();
        pipeline.addBefore(pipeline.lastContext().name(), null, layer);
        ByteBuf early = inbox.take(inbox.size());
        if (!early.isReadable()) {
            early.release();
            return;
        }
        try {
            layer.channelRead(pipeline.context(layer), early);
        } catch (Exception e) {
            pipeline.context(layer).fireExceptionCaught(e);
        }
    }

    /** Tells the peer that nothing more will come, and goes on listening. */
    public void stopSending() {
        outbox.finish().addListener(sent -> channel.shutdownOutput());
    }

    /** Closes once what was sent has left, or at the deadline. */
    void close(Duration deadline) {
        ChannelFuture sent = outbox.finish().addListener(ChannelFutureListener.CLOSE);
        if (!sent.isDone()) {
            closeWithin(deadline);
        }
    }

    void closeWithin(Duration deadline) {
        if (channel.isOpen()) {
            Future<?> timer =
                    channel.eventLoop().schedule(() -> channel.close(), deadline.toMillis(), TimeUnit.MILLISECONDS);
            channel.closeFuture().addListener(closed -> timer.cancel(false));
        }
    }

    /** Returns whether there was anything to send. */
    boolean flush() {
        return outbox.flush();
    }

    void setReading(boolean wanted) {
        if (wanted != reading) {
            reading = wanted;
            channel.config().setAutoRead(wanted);
        }
    }

    Channel channel() {
        return channel;
    }
}
