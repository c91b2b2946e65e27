package io.bdrproxy.proxy.hold;

import io.bdrproxy.protocol.frame.Frames;
import io.bdrproxy.protocol.message.Capabilities;
import io.bdrproxy.protocol.message.Command;
import io.bdrproxy.protocol.message.QueryAttributes;
import io.bdrproxy.protocol.message.Status;
import io.bdrproxy.protocol.response.ReplyTracker;
import io.bdrproxy.proxy.conversation.Conversation;
import io.bdrproxy.proxy.conversation.Row;
import io.bdrproxy.proxy.conversation.ServerError;
import io.bdrproxy.proxy.relay.Gate;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One session among the {@link Writers}. The event loop and the session's conversations use it in turn. */
public final class Turn {
    /** A longer wait goes on in the server, where KILL QUERY reaches it and {@code wait_timeout} does not. */
    private static final Duration QUIET_WAIT = Duration.ofMillis(500);

    private static final Duration SLICE = Duration.ofMillis(50);
    private static final int UNSEEN = -1;

    /** How a wait ended. */
    public enum Ending {
        ADMITTED,
        KILLED,
        TIMED_OUT,
        /** Its transaction may have a lock without which the hold cannot end. */
        DEADLOCKED
    }

    private final Writers writers;
    private final ReplyTracker tracker;
    private final Capabilities capabilities;
    private final PreparedSignatures prepared = new PreparedSignatures();
    private @Nullable Signature query;

    private String token = "";
    /** The round in which its transaction began. */
    private int round;
    /** Whether its transaction has run anything, and so may have locks. */
    private boolean worked;

    private boolean tablesLocked;
    private volatile boolean entered;
    private volatile boolean ended;

    public Turn(Writers writers, ReplyTracker tracker, Capabilities capabilities) {
        this.writers = writers;
        this.tracker = tracker;
        this.capabilities = capabilities;
    }

    /**
     * On the event loop, for a command that would otherwise pass.
     *
     * @param schema the session's default, or null if it is in doubt
     */
    public Gate.Passage inspect(ByteBuf bytes, int frame, @Nullable String schema) {
        int payload = frame + Frames.HEADER;
        int end = payload + Frames.length(bytes, frame);
        Writers.State state = writers.state();
        if (state != null && end > bytes.writerIndex() && bytes.getByte(payload) == Command.QUERY) {
            return Gate.Passage.UNDECIDED;
        }
        Signature statement = see(bytes, payload, end, schema, state);
        if (statement == null) {
            return Gate.Passage.PASS;
        }
        if (!writers.admit(this, statement)) {
            return Gate.Passage.DIVERT;
        }
        passed(statement);
        return Gate.Passage.PASS;
    }

    /**
     * In a conversation: waits for as long as the command must.
     *
     * @param beforeQuerying runs before the session gets a query of ours
     */
    public Ending await(Conversation conversation, byte[] command, @Nullable String schema, Runnable beforeQuerying) {
        Writers.State first = writers.state();
        Signature statement = see(Unpooled.wrappedBuffer(command), 0, command.length, schema, first);
        if (statement == null || first == null) {
            return Ending.ADMITTED;
        }
        try {
            Duration slice = SLICE;
            for (long start = System.nanoTime(); !writers.admitWithin(this, statement, slice); ) {
                Duration waited = Duration.ofNanos(System.nanoTime() - start);
                if (isInTheWay(first)) {
                    return Ending.DEADLOCKED;
                }
                if (waited.compareTo(QUIET_WAIT) > 0) {
                    slice = Duration.ZERO;
                    beforeQuerying.run();
                    Ending ending = sleep(conversation, waited);
                    if (ending != Ending.ADMITTED) {
                        return ending;
                    }
                }
            }
            passed(statement);
            return Ending.ADMITTED;
        } finally {
            writers.stopWaiting(this);
        }
    }

    private static Ending sleep(Conversation conversation, Duration waited) {
        try {
            Row row = conversation.select("SLEEP(0.2)", "@@lock_wait_timeout");
            if (!row.text(0).equals("0")) {
                return Ending.KILLED;
            }
            return waited.toSeconds() >= Long.parseLong(row.text(1)) ? Ending.TIMED_OUT : Ending.ADMITTED;
        } catch (ServerError interrupted) {
            return Ending.KILLED;
        }
    }

    /** DDL also locks the tables that foreign keys tie to its own, so at its second stall any transaction may be to blame. */
    private boolean isInTheWay(Writers.State first) {
        Writers.State now = writers.state();
        if (now == null || !worked || !tracker.inTransaction()) {
            return false;
        }
        int tableStalls = now.hold().tableStalls() - first.hold().tableStalls();
        return now.hold().rowStalls() > first.hold().rowStalls()
                || tableStalls > 1
                || (tableStalls == 1 && writers.hasRead(this));
    }

    /** Keeps the books on prepared statements. Returns the statement that the command runs, if a hold could concern it. */
    private @Nullable Signature see(
            ByteBuf bytes, int payload, int end, @Nullable String schema, Writers.@Nullable State state) {
        switch (payload == end ? Command.SLEEP : bytes.getUnsignedByte(payload)) {
            case Command.QUERY -> {
                if (state != null) {
                    query = query == null ? new Signature() : query;
                    return begin(
                            state,
                            read(
                                    query,
                                    bytes,
                                    QueryAttributes.sqlStart(bytes, payload, end, capabilities),
                                    end,
                                    schema));
                }
            }
            case Command.STMT_EXECUTE, Command.STMT_BULK_EXECUTE -> {
                if (state != null) {
                    return begin(state, prepared.of(bytes.getIntLE(payload + 1), tracker));
                }
            }
            case Command.STMT_PREPARE -> read(prepared.preparing(), bytes, payload + 1, end, schema);
            case Command.STMT_CLOSE -> prepared.closed(bytes.getIntLE(payload + 1));
            case Command.RESET_CONNECTION -> reset();
            default -> {}
        }
        return null;
    }

    private Signature read(Signature signature, ByteBuf bytes, int start, int end, @Nullable String schema) {
        if (start < 0 || end > bytes.writerIndex()) {
            signature.unknown();
        } else {
            signature.read(bytes, start, end, schema, (tracker.status() & Status.NO_BACKSLASH_ESCAPES) == 0);
        }
        return signature;
    }

    private Signature begin(Writers.State state, Signature statement) {
        boolean firstSight = !token.equals(state.hold().token());
        token = state.hold().token();
        tablesLocked &= !firstSight;
        if (!tracker.inTransaction() && !tablesLocked) {
            round = state.hold().round();
            worked = false;
        } else if (firstSight) {
            round = UNSEEN;
            worked = true;
        }
        return statement;
    }

    private void passed(Signature statement) {
        worked |= !statement.begins() || statement.writes();
        tablesLocked = statement.locksTables() || (tablesLocked && !statement.unlocksTables());
    }

    /** A read outside a transaction keeps no lock, and is never held. */
    Names.Use use(Writers.State state, Signature statement) {
        Names.Use use = state.names().useBy(statement);
        boolean keepsLock =
                tracker.inTransaction() || (tracker.status() & Status.AUTOCOMMIT) == 0 || statement.begins();
        return use == Names.Use.READ && !keepsLock ? Names.Use.NONE : use;
    }

    boolean beganBefore(Writers.State state) {
        return round < state.hold().round();
    }

    /** Returns false if the session has ended, and so would never leave. */
    boolean enter() {
        entered = true;
        return !ended;
    }

    /** Every reply has arrived. */
    public void idle() {
        prepared.settle(tracker);
        if (entered && !tracker.inTransaction() && !tablesLocked) {
            entered = false;
            writers.leave(this);
        }
    }

    /** The session has begun afresh. */
    public void reset() {
        prepared.clear();
        tablesLocked = false;
    }

    public void ended() {
        ended = true;
        if (entered) {
            writers.leave(this);
        }
    }
}
