package io.bdrproxy.proxy.conversation;

import io.bdrproxy.protocol.frame.Frames;
import io.bdrproxy.protocol.message.Status;
import io.bdrproxy.protocol.response.ReplyShape;
import io.bdrproxy.protocol.response.ReplyTracker;
import io.bdrproxy.proxy.leg.Inbox;
import io.bdrproxy.proxy.leg.Legs;
import io.bdrproxy.proxy.leg.Tap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** One command and its reply, on the event loop. */
final class Exchange {
    /** Who sees the reply. */
    enum Kind {
        /** The proxy alone. */
        PRIVATE,
        /** Nobody, though the command is the client's. */
        UNANSWERED,
        /** The client, up to but without the last packet. */
        RELAYED,
        /** The same, and the reply is awaited even if the client goes. */
        RELAYED_TO_THE_END
    }

    final CompletableFuture<List<byte[]>> kept = new CompletableFuture<>();
    final Kind kind;

    private final Legs legs;
    private final ReplyTracker tracker;
    private final List<byte[]> packets = new ArrayList<>();
    private final Tap tap;
    private final boolean relayed;
    private final boolean moreFollows;
    private boolean uploading;

    Exchange(Line line, Kind kind, boolean moreFollows) {
        this.tap = kind == Kind.PRIVATE ? Tap.NONE : line.tap();
        this.relayed = kind != Kind.PRIVATE && kind != Kind.UNANSWERED;
        this.moreFollows = moreFollows;
        this.legs = line.legs();
        this.tracker = line.tracker();
        this.kind = kind;
    }

    void send(byte[] command) {
        tracker.begin(ReplyShape.of(Unpooled.wrappedBuffer(command), 0, command.length), kind != Kind.PRIVATE);
        legs.backend().sendCommand(command, tap);
    }

    /** Returns whether the reply has ended. */
    boolean readReply() {
        Inbox inbox = legs.backend().inbox();
        int relayable = 0;
        while (true) {
            ByteBuf bytes = inbox.bytes();
            int frame = bytes.readerIndex() + relayable;
            int end = Frames.packetEnd(bytes, frame);
            if (end < 0) {
                relay(relayable);
                return false;
            }
            ReplyTracker.Step step = tracker.packet(bytes, frame + Frames.HEADER, Frames.length(bytes, frame));
            if (moreFollows && relayed && tracker.statusOffset() >= 0) {
                int status = frame + Frames.HEADER + tracker.statusOffset();
                bytes.setByte(status, bytes.getByte(status) | Status.MORE_RESULTS);
            }
            if (step == ReplyTracker.Step.MORE && relayed) {
                relayable += end - frame;
                continue;
            }
            relay(relayable);
            relayable = 0;
            byte[] packet = Objects.requireNonNull(legs.backend().receive());
            if (step == ReplyTracker.Step.FILE_REQUESTED) {
                legs.client().send(packet);
                uploading = true;
                upload();
            } else {
                packets.add(packet);
            }
            if (step == ReplyTracker.Step.END) {
                legs.setAssembling(false);
                return kept.complete(packets);
            }
        }
    }

    private void relay(int length) {
        if (length > 0) {
            ByteBuf frames = legs.backend().inbox().take(length);
            if (legs.ended()) {
                frames.release();
            } else {
                legs.client().passRenumbered(frames);
            }
        }
    }

    /** Passes on a file for LOAD DATA LOCAL, up to the empty packet that ends it. */
    void upload() {
        while (uploading) {
            byte[] packet = legs.client().receiveInTurn(Frames.FULL);
            if (packet == null) {
                break;
            }
            legs.backend().send(packet);
            uploading = packet.length > 0;
        }
        legs.setAssembling(uploading);
    }
}
