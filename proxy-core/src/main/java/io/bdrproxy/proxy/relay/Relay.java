package io.bdrproxy.proxy.relay;

import io.bdrproxy.protocol.frame.Frames;
import io.bdrproxy.protocol.frame.MalformedPacketException;
import io.bdrproxy.protocol.message.Command;
import io.bdrproxy.protocol.message.Status;
import io.bdrproxy.protocol.response.ReplyShape;
import io.bdrproxy.protocol.response.ReplyStream;
import io.bdrproxy.protocol.response.ReplyTracker;
import io.bdrproxy.proxy.leg.CloseCause;
import io.bdrproxy.proxy.leg.Inbox;
import io.bdrproxy.proxy.leg.Legs;
import io.bdrproxy.proxy.leg.Phase;
import io.bdrproxy.proxy.stats.ProxyStats;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;

/** Passes whole reads in both directions, and knows at each byte where in the protocol the session stands. */
public final class Relay implements Phase {
    /** Why the front of the client's inbox cannot go yet. */
    private enum Wait {
        NOTHING,
        /** It may be the file for a LOAD DATA LOCAL that the server has yet to ask for. */
        FILE_REQUEST,
        /** It is to be diverted. */
        EARLIER_REPLIES
    }

    private final Legs legs;
    private final ReplyTracker tracker;
    private final ReplyStream replies;
    private final Gate gate;
    private final ProxyStats stats;
    private Wait wait = Wait.NOTHING;

    /** The bytes of the client's present frame that are still to pass. */
    private int passing;

    private boolean continued;
    private boolean uploading;
    /** The number that the server expects on the next frame of a long command or a file. */
    private int nextSequence;

    private boolean resting;
    private boolean draining;

    public Relay(Legs legs, ReplyTracker tracker, Gate gate, ProxyStats stats) {
        this.legs = legs;
        this.tracker = tracker;
        this.replies = new ReplyStream(tracker);
        this.gate = gate;
        this.stats = stats;
    }

    /** Takes the session, or takes it back after a diverted command has been answered. */
    public void resume() {
        resting = false;
        // If the relay must fail a command, the error is that command's first reply.
        legs.client().continueAt(1);
        legs.enter(this);
        endIfDrained();
    }

    /** Takes the session back, and passes the diverted command after all. */
    public void resume(byte[] command) {
        replies.expect(ReplyShape.of(Unpooled.wrappedBuffer(command), 0, command.length));
        legs.backend().sendCommand(command);
        resume();
    }

    /** Ends the session at its next safe point. */
    public void drain() {
        draining = true;
        endIfDrained();
    }

    private void endIfDrained() {
        if (draining && (atSafePoint() || replies.streamingBinlog())) {
            legs.end(CloseCause.SHUTDOWN);
        }
    }

    /** Whether closing now would cut no command and no transaction short. */
    private boolean atSafePoint() {
        boolean midCommand =
                resting || passing > 0 || continued || legs.client().inbox().size() > 0;
        return !midCommand && replies.idle() && (tracker.status() & Status.IN_TRANSACTION) == 0;
    }

    @Override
    public void backendReady() {
        Inbox inbox = legs.backend().inbox();
        if (legs.ended()) {
            inbox.take(inbox.size()).release();
            return;
        }
        replies.follow(inbox.bytes());
        legs.client().pass(inbox.take(inbox.size()));
        int fileRequest = replies.takeFileRequest();
        if (fileRequest >= 0) {
            uploading = true;
            nextSequence = fileRequest;
        }
        if (uploading && replies.idle()) {
            // The server gave up in the middle of the file, and would read the rest of it as commands.
            legs.end(CloseCause.BACKEND_CLOSED);
        } else if (wait != Wait.NOTHING) {
            clientReady();
        }
        endIfDrained();
    }

    @Override
    public void clientReady() {
        Inbox inbox = legs.client().inbox();
        if (wait != Wait.EARLIER_REPLIES) {
            wait = Wait.NOTHING;
            int passable = scan(inbox.bytes());
            if (passable > 0) {
                legs.backend().pass(inbox.take(passable));
            }
            legs.setAssembling(wait == Wait.NOTHING);
        }
        if (wait == Wait.EARLIER_REPLIES) {
            divertWhenQuiet();
        }
    }

    /** A client that does not read its replies gets no more of the proxy's own. */
    private void divertWhenQuiet() {
        ByteBuf bytes = legs.client().inbox().bytes();
        boolean whole = Frames.packetEnd(bytes, bytes.readerIndex()) >= 0;
        legs.setAssembling(!whole);
        byte[] command = whole && replies.idle() && legs.client().isWritable()
                ? legs.client().receive()
                : null;
        if (command != null) {
            wait = Wait.NOTHING;
            resting = true;
            stats.commandReceived();
            gate.divert(command);
        }
    }

    /** Returns how many bytes at the front may go to the server. */
    private int scan(ByteBuf bytes) {
        int index = bytes.readerIndex();
        int end = bytes.writerIndex();
        while (true) {
            int passed = Math.min(passing, end - index);
            passing -= passed;
            index += passed;
            if (end - index < Frames.HEADER) {
                break;
            }
            int length = Frames.length(bytes, index);
            if ((uploading || continued) && legs.client().isCompressed()) {
                Frames.setSequence(bytes, index, nextSequence++);
            }
            if (uploading && !continued) {
                uploading = length > 0;
            } else if (!continued && !admit(bytes, index, length)) {
                break;
            }
            continued = length == Frames.FULL;
            passing = Frames.HEADER + length;
        }
        return index - bytes.readerIndex();
    }

    private boolean admit(ByteBuf bytes, int frame, int length) {
        int payload = frame + Frames.HEADER;
        if (Frames.sequence(bytes, frame) != 0) {
            if (replies.idle()) {
                throw new MalformedPacketException("a packet is out of order");
            }
            wait = Wait.FILE_REQUEST;
            return false;
        }
        if (bytes.writerIndex() - payload < Math.min(length, Gate.HEAD)) {
            return false;
        }
        int command = length == 0 ? Command.SLEEP : bytes.getUnsignedByte(payload);
        if (length < shortest(command)) {
            throw new MalformedPacketException("a command is cut short");
        }
        if (command == Command.REPLICA_ACKNOWLEDGEMENT && replies.streamingBinlog()) {
            return true;
        }
        Gate.Passage passage = length == 0 ? Gate.Passage.PASS : gate.inspect(bytes, frame);
        if (passage != Gate.Passage.PASS) {
            wait = passage == Gate.Passage.DIVERT ? Wait.EARLIER_REPLIES : Wait.NOTHING;
            return false;
        }
        ReplyShape shape = ReplyShape.of(bytes, payload, length);
        if (shape == ReplyShape.UNKNOWN) {
            // It could do anything, so the server gets one that it answers with "unknown command".
            bytes.setByte(payload, Command.SLEEP);
            shape = ReplyShape.SINGLE;
        }
        if (command == Command.QUIT) {
            legs.expectClose();
        }
        replies.expect(shape);
        nextSequence = 1;
        stats.commandReceived();
        return true;
    }

    /** A server answers a short COM_STMT_CLOSE, which has no reply otherwise, or reads past the end of it. */
    private static int shortest(int command) {
        return switch (command) {
            case Command.SET_OPTION -> 3;
            case Command.STMT_CLOSE, Command.STMT_EXECUTE, Command.STMT_BULK_EXECUTE -> 5;
            case Command.STMT_SEND_LONG_DATA -> 7;
            default -> 0;
        };
    }

    @Override
    public void ended() {
        legs.closeBackend();
    }
}
