package io.bdrproxy.proxy.relay;

import io.bdrproxy.protocol.frame.Frames;
import io.bdrproxy.protocol.frame.MalformedPacketException;
import io.bdrproxy.protocol.message.Command;
import io.bdrproxy.protocol.response.ReplyShape;
import io.bdrproxy.protocol.response.ReplyStream;
import io.bdrproxy.protocol.response.ReplyTracker;
import io.bdrproxy.proxy.conversation.Line;
import io.bdrproxy.proxy.leg.CloseCause;
import io.bdrproxy.proxy.leg.Inbox;
import io.bdrproxy.proxy.leg.Legs;
import io.bdrproxy.proxy.leg.Phase;
import io.bdrproxy.proxy.leg.Tap;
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
        HELD,
        /** It is to be diverted. */
        EARLIER_REPLIES
    }

    private final Legs legs;
    private final ReplyTracker tracker;
    private final ReplyStream replies;
    private final Tap tap;
    private final Gate gate;
    private final ProxyStats stats;
    private Wait wait = Wait.NOTHING;

    /** The bytes of the client's present frame that are still to pass. */
    private int passing;

    private boolean continued;
    private boolean uploading;
    /** The number that the server expects on the next frame of a long command or a file. */
    private int nextSequence;

    private boolean cutPacket;
    private boolean resting;
    private boolean draining;

    public Relay(Line line, Gate gate, ProxyStats stats) {
        this.legs = line.legs();
        this.tracker = line.tracker();
        this.tap = line.tap();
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
        legs.backend().sendCommand(command, tap);
        resume();
    }

    /** Someone else takes the session, between two commands, until the relay is resumed. */
    public void rest() {
        resting = true;
    }

    /** The diverted command has had its answer, though the relay does not have the session back yet. */
    public void wake() {
        resting = false;
    }

    /** Asks the gate again about a command that it holds. */
    public void nudge() {
        if (wait == Wait.HELD && !resting) {
            clientReady();
        }
    }

    /** Whether the server has, or is about to get, a command whose outcome the client has not heard. */
    public boolean hasOpenCommand() {
        return resting || passing > 0 || continued || wait == Wait.EARLIER_REPLIES || !replies.idle();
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
        return !hasOpenCommand() && legs.client().inbox().size() == 0 && !tracker.inTransaction();
    }

    @Override
    public void backendReady() {
        Inbox inbox = legs.backend().inbox();
        if (legs.ended()) {
            inbox.take(inbox.size()).release();
            return;
        }
        int passable = replies.follow(inbox.bytes(), gate.takesReadOnly() && passing == 0 && !continued);
        // What nobody asked for is the server's reason for closing the connection.
        if (passable < inbox.size() && replies.idle() && !gate.couldOutliveBackend()) {
            passable = inbox.size();
        }
        if (passable > 0) {
            legs.client().pass(inbox.take(passable));
            cutPacket = replies.isInsidePacket();
        }
        if (replies.isAtReadOnly()) {
            divertReadOnly();
            return;
        }
        int fileRequest = replies.takeFileRequest();
        if (fileRequest >= 0) {
            uploading = true;
            nextSequence = fileRequest;
        }
        if (uploading && replies.idle()) {
            // The server gave up in the middle of the file, and would read the rest of it as commands.
            legs.end(CloseCause.BACKEND_CLOSED);
            return;
        }
        if (!resting && replies.idle()) {
            gate.idle();
        }
        if (wait != Wait.NOTHING && !resting && !legs.ended()) {
            clientReady();
        }
        endIfDrained();
    }

    @Override
    public boolean hasCutPacket() {
        return cutPacket;
    }

    private void divertReadOnly() {
        ByteBuf bytes = legs.backend().inbox().bytes();
        int sequence = Frames.sequence(bytes, bytes.readerIndex());
        byte[] error = legs.backend().receive();
        if (error != null) {
            replies.skipReadOnly();
            wait = Wait.NOTHING;
            resting = true;
            legs.client().continueAt(sequence);
            gate.readOnly(error);
        }
    }

    @Override
    public boolean outlivesBackend() {
        boolean outlives = !hasOpenCommand() && gate.couldOutliveBackend();
        if (outlives) {
            gate.backendLost();
        } else if (replies.idle()) {
            legs.client()
                    .pass(legs.backend().inbox().take(legs.backend().inbox().size()));
        }
        return outlives;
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
        int command = Command.of(bytes, frame);
        if (length < shortest(command)) {
            throw new MalformedPacketException("a command is cut short");
        }
        if (command == Command.REPLICA_ACKNOWLEDGEMENT && replies.streamingBinlog()) {
            return true;
        }
        Gate.Passage passage = gate.inspect(bytes, frame);
        if (passage != Gate.Passage.PASS) {
            wait = switch (passage) {
                case DIVERT -> Wait.EARLIER_REPLIES;
                case HOLD -> Wait.HELD;
                case PASS, UNDECIDED -> Wait.NOTHING;
            };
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
        tap.sending(bytes, frame);
        replies.expect(shape);
        nextSequence = 1;
        stats.commandReceived();
        return true;
    }

    /** A server answers a short COM_STMT_CLOSE, which has no reply otherwise, or reads past the end of it. */
    private static int shortest(int command) {
        return switch (command) {
            case Command.SET_OPTION -> 3;
            case Command.PROCESS_KILL, Command.STMT_CLOSE, Command.STMT_EXECUTE, Command.STMT_BULK_EXECUTE -> 5;
            case Command.STMT_SEND_LONG_DATA -> 7;
            default -> 0;
        };
    }

    @Override
    public void ended() {
        legs.closeBackend();
    }
}
