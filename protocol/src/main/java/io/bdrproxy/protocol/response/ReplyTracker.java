package io.bdrproxy.protocol.response;

import io.bdrproxy.protocol.frame.Frames;
import io.bdrproxy.protocol.frame.LengthEncoded;
import io.bdrproxy.protocol.frame.MalformedPacketException;
import io.bdrproxy.protocol.message.Capabilities;
import io.bdrproxy.protocol.message.ErrorPacket;
import io.bdrproxy.protocol.message.Status;
import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/** Follows one reply at a time, from the first bytes of each packet. It allocates nothing. */
public final class ReplyTracker {
    /** How much of a payload is looked at: an OK's marker, two integers and its status. */
    public static final int HEAD = 21;

    private static final int OK = 0x00;
    private static final int FILE = 0xFB;
    private static final int EOF = 0xFE;
    private static final int MARIADB_PROGRESS = 0xFFFF;
    private static final int PREPARED_FIELDS = 9;

    /** What a packet meant for its reply. */
    public enum Step {
        MORE,
        FILE_REQUESTED,
        END
    }

    private enum State {
        FIRST,
        DEFINITIONS,
        ROWS,
        COUNTED
    }

    private final boolean eofPackets;
    private final boolean optionalMetadata;
    private final @Nullable ReplyObserver observer;
    private boolean observed;
    private boolean started;
    private ReplyShape shape = ReplyShape.NONE;
    private State state = State.FIRST;
    private int packetsLeft;
    private boolean outParameters;
    private int status;
    private int statusOffset;
    private int serverId;
    private int preparedId;
    private int preparedParameters;
    private boolean lastPrepareFailed;

    public ReplyTracker(Capabilities capabilities, @Nullable ReplyObserver observer) {
        this.observer = observer;
        this.eofPackets = !capabilities.has(Capabilities.DEPRECATE_EOF);
        this.optionalMetadata = capabilities.has(Capabilities.OPTIONAL_METADATA);
    }

    /** Takes the status from the OK that ended a login. */
    public void loggedIn(ByteBuf ok) {
        readStatus(ok, 0, ok.writerIndex(), false);
    }

    /** The observer hears only of replies to the client's own commands. */
    public void begin(ReplyShape expected, boolean ofClient) {
        observed = ofClient;
        started = false;
        shape = expected;
        outParameters = false;
        state = expected == ReplyShape.ROWS || expected == ReplyShape.BINLOG ? State.ROWS : State.FIRST;
    }

    /** Whether the packet that opens the reply has been seen, or a progress report before a result. */
    boolean hasStarted() {
        return started && (shape != ReplyShape.PREPARED || state != State.FIRST);
    }

    /** Ends a reply whose one packet, an error, has been taken out of the stream. */
    public void abandon() {
        if (observed && observer != null) {
            observer.ended(true, status);
        }
    }

    /** Whether packets mean nothing now unless they start with 0xFE or 0xFF. */
    boolean inRows() {
        return started && state == State.ROWS;
    }

    /** Takes a packet's first frame, of which {@link #HEAD} bytes, or all if fewer, must be at {@code payload}. */
    public Step packet(ByteBuf bytes, int payload, int length) {
        started = true;
        Step step = step(bytes, payload, length);
        if (step == Step.END) {
            started = false;
            if (observed && observer != null) {
                observer.ended(length > 0 && bytes.getUnsignedByte(payload) == ErrorPacket.MARKER, status);
            }
        }
        return step;
    }

    private Step step(ByteBuf bytes, int payload, int length) {
        statusOffset = -1;
        int first = length == 0 ? -1 : bytes.getUnsignedByte(payload);
        if (first == ErrorPacket.MARKER) {
            require(length, 3);
            lastPrepareFailed |= shape == ReplyShape.PREPARED;
            return bytes.getUnsignedShortLE(payload + 1) == MARIADB_PROGRESS ? Step.MORE : Step.END;
        }
        // A row that starts with 0xFE holds a value of 16 MB or more, so it fills its frame.
        boolean eof = first == EOF && length < Frames.FULL;
        return switch (state) {
            case FIRST -> first(bytes, payload, length, first);
            case DEFINITIONS -> eof ? afterDefinitions(bytes, payload, length) : Step.MORE;
            case ROWS -> eof ? afterResult(bytes, payload, length, eofPackets) : Step.MORE;
            case COUNTED -> --packetsLeft == 0 ? Step.END : Step.MORE;
        };
    }

    private Step first(ByteBuf bytes, int payload, int length, int first) {
        if (shape == ReplyShape.PREPARED) {
            return prepared(bytes, payload, length);
        }
        if (first == OK) {
            Step step = afterResult(bytes, payload, length, false);
            if (observed
                    && observer != null
                    && bytes.getByte(payload + 1 + LengthEncoded.width(bytes, payload + 1)) != 0) {
                observer.insertIdSeen();
            }
            return step;
        }
        if (shape == ReplyShape.SINGLE) {
            return Step.END;
        }
        if (first == FILE) {
            return Step.FILE_REQUESTED;
        }
        // Column definitions need no counting: like rows, they never look like an EOF.
        state = eofPackets ? State.DEFINITIONS : State.ROWS;
        return Step.MORE;
    }

    private Step prepared(ByteBuf bytes, int payload, int length) {
        require(length, PREPARED_FIELDS);
        serverId = bytes.getIntLE(payload + 1);
        int columns = bytes.getUnsignedShortLE(payload + 5);
        int parameters = bytes.getUnsignedShortLE(payload + 7);
        if (observed) {
            lastPrepareFailed = false;
            preparedParameters = parameters;
            preparedId = observer == null ? serverId : observer.prepared(serverId, parameters);
            bytes.setIntLE(payload + 1, preparedId);
        }
        boolean described = !optionalMetadata || length <= 12 || bytes.getByte(payload + 12) != 0;
        packetsLeft = described ? columns + parameters : 0;
        if (eofPackets) {
            packetsLeft += Integer.signum(columns) + Integer.signum(parameters);
        }
        state = State.COUNTED;
        return packetsLeft == 0 ? Step.END : Step.MORE;
    }

    private Step afterDefinitions(ByteBuf bytes, int payload, int length) {
        readStatus(bytes, payload, length, true);
        state = State.ROWS;
        outParameters = (status & Status.OUT_PARAMETERS) != 0;
        // A procedure's own cursors raise the flag too, but its results always announce another.
        boolean opened = (status & (Status.CURSOR_EXISTS | Status.MORE_RESULTS)) == Status.CURSOR_EXISTS;
        return shape == ReplyShape.CURSOR && opened ? Step.END : Step.MORE;
    }

    private Step afterResult(ByteBuf bytes, int payload, int length, boolean eofPacket) {
        readStatus(bytes, payload, length, eofPacket);
        state = State.FIRST;
        boolean several = shape == ReplyShape.RESULTS || shape == ReplyShape.CURSOR;
        // The call's own OK follows its OUT parameters, though MySQL's EOF after them does not say so.
        boolean more = (status & Status.MORE_RESULTS) != 0 || outParameters;
        outParameters = false;
        return several && more ? Step.MORE : Step.END;
    }

    private void readStatus(ByteBuf bytes, int payload, int length, boolean eofPacket) {
        statusOffset = eofPacket ? 3 : afterInteger(bytes, payload, length, afterInteger(bytes, payload, length, 1));
        require(length, statusOffset + 2);
        status = bytes.getUnsignedShortLE(payload + statusOffset);
    }

    private static int afterInteger(ByteBuf bytes, int payload, int length, int offset) {
        require(length, offset + 1);
        return offset + LengthEncoded.width(bytes, payload + offset);
    }

    /** The bytes after a packet are those of the next, or none. */
    private static void require(int length, int needed) {
        if (length < needed) {
            throw new MalformedPacketException("a reply is cut short");
        }
    }

    /** The status flags that the server sent last. An error carries none. */
    public int status() {
        return status;
    }

    public boolean inTransaction() {
        return (status & Status.IN_TRANSACTION) != 0;
    }

    /** Where the last packet held status flags, or -1 if it held none. */
    public int statusOffset() {
        return statusOffset;
    }

    /** The server's own id for the last statement that anyone prepared. */
    public int serverId() {
        return serverId;
    }

    /** The client's id for the last statement that it prepared with success. */
    public int preparedId() {
        return preparedId;
    }

    public boolean lastPrepareFailed() {
        return lastPrepareFailed;
    }

    public int preparedParameters() {
        return preparedParameters;
    }
}
