package io.bdrproxy.proxy.ledger;

import io.bdrproxy.policy.lex.CharacterSet;
import io.bdrproxy.policy.lex.Dialect;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.session.Effects;
import io.bdrproxy.policy.session.Trait;
import io.bdrproxy.protocol.frame.Frames;
import io.bdrproxy.protocol.frame.PayloadWriter;
import io.bdrproxy.protocol.message.Capabilities;
import io.bdrproxy.protocol.message.Command;
import io.bdrproxy.protocol.message.ParameterTypes;
import io.bdrproxy.protocol.message.Status;
import io.bdrproxy.protocol.response.ReplyObserver;
import io.bdrproxy.protocol.response.ReplyShape;
import io.bdrproxy.proxy.leg.Tap;
import io.bdrproxy.proxy.screen.Mentions;
import io.bdrproxy.proxy.screen.Screen;
import io.bdrproxy.proxy.screen.Verb;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Watches a session's commands and their outcomes. An everyday statement costs a quick look and no allocation; only one
 * that may change the session is copied and read. Commands must have arrived whole.
 */
public final class Ledger implements Tap, ReplyObserver {
    private static final int BULK_FLAGS = 5;
    private static final int BULK_SENDS_TYPES = 0x80;

    private record Preparing(PreparedStatement statement) {}

    @SuppressWarnings("ArrayRecordComponent")
    private record Using(byte[] command) {}

    private enum Marker {
        RESETTING,
        NOTHING
    }

    final Capabilities capabilities;
    final ServerVersion server;
    final StatementIds ids = new StatementIds();
    final Doubts doubts = new Doubts();
    Holdings holdings;

    /** For each reply that is due: its {@link Effects}, its {@link PreparedStatement}, or one of the types above. */
    private final Queue<Object> due = new ArrayDeque<>(2);

    private final Resend resend = new Resend();
    private @Nullable PreparedStatement namedText;
    private int status;

    public Ledger(Capabilities capabilities, ServerVersion server, String schema) {
        this.capabilities = capabilities;
        this.server = server;
        this.holdings = new Holdings(capabilities, schemaCommand(schema));
    }

    /** The session has begun afresh as another user, in a character set that only the server now knows. */
    public void userChanged(String schema) {
        ids.last = null;
        holdings = new Holdings(capabilities, schemaCommand(schema));
        holdings.unseen.add(Holdings.Unseen.SETTING);
        doubts.clear();
    }

    private static byte @Nullable [] schemaCommand(String schema) {
        return schema.isEmpty()
                ? null
                : new PayloadWriter().int1(Command.INIT_DB).text(schema).toBytes();
    }

    /** Something that the session holds and no other server could be given. */
    public Optional<String> anchor() {
        return holdings.anchor();
    }

    /** Whether a cursor is open, or an execution half sent. */
    public boolean isMidway() {
        return holdings.isMidway();
    }

    @Override
    public void sending(ByteBuf bytes, int frame) {
        resend.release();
        int payload = frame + Frames.HEADER;
        int length = Frames.length(bytes, frame);
        Object note = switch (Command.of(bytes, frame)) {
            case Command.QUERY -> running(effectsOfText(bytes, frame), bytes, frame, null);
            case Command.STMT_PREPARE -> preparing(bytes, frame);
            case Command.STMT_EXECUTE, Command.STMT_BULK_EXECUTE -> executing(bytes, frame);
            case Command.STMT_FETCH, Command.STMT_RESET, Command.STMT_CLOSE, Command.STMT_SEND_LONG_DATA ->
                length < 5 ? Marker.NOTHING : handling(bytes, payload);
            case Command.INIT_DB -> new Using(copy(bytes, frame));
            case Command.RESET_CONNECTION -> Marker.RESETTING;
            default -> Marker.NOTHING;
        };
        if (ReplyShape.of(bytes, payload, length) != ReplyShape.NONE) {
            due.add(note);
        }
    }

    private Effects running(Effects effects, ByteBuf bytes, int frame, @Nullable PreparedStatement statement) {
        holdings.ran(effects);
        doubts.statementRan(effects);
        if (resolve(effects).has(Trait.SINGLE_WRITE) && (statement == null || !statement.hasLongData)) {
            resend.keep(bytes, frame, statement);
        }
        return effects;
    }

    /** The effects of the statement that an EXECUTE names. */
    private Effects resolve(Effects effects) {
        boolean alone = effects.changes().size() == 1 && !effects.has(Trait.SEVERAL);
        PreparedStatement statement =
                alone ? holdings.executedBy(effects.changes().getFirst()) : null;
        return statement == null ? effects : statement.effects;
    }

    private Object preparing(ByteBuf bytes, int frame) {
        var statement = new PreparedStatement("", copy(bytes, frame), effectsOfText(bytes, frame));
        ids.last = statement;
        return new Preparing(statement);
    }

    private Object executing(ByteBuf bytes, int frame) {
        int payload = frame + Frames.HEADER;
        PreparedStatement statement = ids.translate(bytes, payload, holdings);
        if (statement == null) {
            return Marker.NOTHING;
        }
        running(statement.effects, bytes, frame, statement);
        statement.hasLongData = false;
        int end = payload + Frames.length(bytes, frame);
        if (statement.types != null && !statement.types.areReliedOn(bytes, payload, end)) {
            statement.types.note(bytes, payload, end);
            statement.serverLacksTypes = false;
            statement.boundInBulk = isBulk(bytes, payload);
        }
        return statement;
    }

    private Object handling(ByteBuf bytes, int payload) {
        PreparedStatement statement = ids.translate(bytes, payload, holdings);
        if (statement == null) {
            return Marker.NOTHING;
        }
        int command = bytes.getUnsignedByte(payload);
        if (command == Command.STMT_CLOSE) {
            holdings.binary.remove(statement.clientId);
            ids.forget(statement);
        }
        if (command == Command.STMT_FETCH) {
            return statement;
        }
        statement.hasLongData = command == Command.STMT_SEND_LONG_DATA;
        statement.hasCursor &= statement.hasLongData;
        return Marker.NOTHING;
    }

    @Override
    public void preparing(byte[] text) {
        namedText = new PreparedStatement("", text, read(text, 0));
    }

    private Effects effectsOfText(ByteBuf bytes, int frame) {
        int payload = frame + Frames.HEADER;
        int length = Frames.length(bytes, frame);
        int end = payload + length;
        int start = Command.sqlStart(bytes, payload, end, capabilities);
        Verb verb = start < 0 ? Verb.OTHER : Verb.of(bytes, start, end);
        boolean plain = verb != Verb.OTHER
                && verb != Verb.XA
                && length < Frames.FULL
                && !(verb == Verb.BEGIN && Screen.startsGuarded(bytes, start, end, false, server.mariaDb()))
                && !Mentions.ofSessionState(bytes, start, Screen.trimmedEnd(bytes, start, end), escapes());
        if (plain) {
            return verb == Verb.WRITE ? Effects.SINGLE_WRITE : Effects.NONE;
        }
        byte[] command = copy(bytes, frame);
        return read(
                command,
                Math.max(1, Command.sqlStart(Unpooled.wrappedBuffer(command), 0, command.length, capabilities)));
    }

    /** Asking the session for its dialect would cost a query. The status flag and UTF-8 are right for nearly all. */
    private Effects read(byte[] bytes, int start) {
        String mode = escapes() ? "" : "NO_BACKSLASH_ESCAPES";
        return Effects.of(new Sql(bytes, start, bytes.length, new Dialect.Fixed(server, mode, CharacterSet.UTF8MB4)));
    }

    private boolean escapes() {
        return (status & Status.NO_BACKSLASH_ESCAPES) == 0;
    }

    private static byte[] copy(ByteBuf bytes, int frame) {
        return Frames.read(bytes.slice(frame, bytes.writerIndex() - frame));
    }

    @Override
    public int prepared(int serverId, int parameters) {
        if (!(due.peek() instanceof Preparing(PreparedStatement statement))) {
            return serverId;
        }
        statement.context = holdings.context();
        statement.types = new ParameterTypes(parameters, capabilities);
        ids.assign(statement, serverId);
        holdings.binary.put(statement.clientId, statement);
        return statement.clientId;
    }

    @Override
    public void insertIdSeen() {
        holdings.unseen.add(Holdings.Unseen.INSERT_ID);
        doubts.insertId = false;
    }

    @Override
    public void ended(boolean failed, int endStatus) {
        status = endStatus;
        Object note = due.poll();
        // A write that was sent behind a failed command must not succeed without it.
        if (due.isEmpty() || failed) {
            resend.release();
        }
        if (note instanceof Effects effects) {
            holdings.ended(effects, failed, namedText);
            namedText = null;
        } else if (note instanceof PreparedStatement statement) {
            statement.hasCursor =
                    !failed && (status & Status.CURSOR_EXISTS) != 0 && !statement.effects.has(Trait.RUNS_ROUTINE);
            holdings.ended(statement.effects, failed, null);
        } else if (note instanceof Preparing(PreparedStatement statement) && failed) {
            ids.forget(statement);
        } else if (note instanceof Using(byte[] command) && !failed) {
            holdings.use(command);
        } else if (note == Marker.RESETTING && !failed) {
            holdings.binary.values().forEach(ids::forget);
            holdings = holdings.afterReset();
            doubts.clear();
        }
    }

    /** The frames of the last command as the client sent it, if it is one that may be sent again. The caller owns them. */
    public @Nullable ByteBuf takeResendable() {
        return resend.take();
    }

    /** Whether the command whose reply is due runs a routine, which may commit before it fails. */
    public boolean awaitsRoutine() {
        Object note = due.peek() instanceof PreparedStatement statement ? statement.effects : due.peek();
        return note instanceof Effects effects && resolve(effects).has(Trait.RUNS_ROUTINE);
    }

    /** The proxy has failed a command itself, so "the last statement" must not mean an earlier one. */
    public void failed(byte[] command) {
        if (command.length > 0 && command[0] == Command.STMT_PREPARE) {
            ids.last = null;
        }
    }

    /** What this command needs that an earlier move could not carry, or null. */
    public @Nullable String missingFor(ByteBuf bytes, int frame) {
        int payload = frame + Frames.HEADER;
        int command = bytes.getUnsignedByte(payload);
        if (command == Command.QUERY && doubts.any()) {
            Effects effects = effectsOfText(bytes, frame);
            String missing = doubts.missingFor(effects, holdings);
            return missing != null ? missing : doubts.missingFor(resolve(effects), holdings);
        }
        PreparedStatement statement = executed(bytes, payload);
        if (statement == null) {
            return null;
        }
        boolean typesLost = isBulk(bytes, payload)
                ? statement.serverLacksTypes && !bulkSendsTypes(bytes, frame)
                : needsTypes(bytes, frame)
                        && statement.types != null
                        && (statement.boundInBulk || !statement.types.areKnown());
        return typesLost ? "the types of a statement's parameters" : doubts.missingFor(statement.effects, holdings);
    }

    private static boolean isBulk(ByteBuf bytes, int payload) {
        return bytes.getUnsignedByte(payload) == Command.STMT_BULK_EXECUTE;
    }

    private static boolean bulkSendsTypes(ByteBuf bytes, int frame) {
        return Frames.length(bytes, frame) > BULK_FLAGS
                && (bytes.getByte(frame + Frames.HEADER + BULK_FLAGS) & BULK_SENDS_TYPES) != 0;
    }

    /** Whether this is an execution that counts on types which only an earlier server was told. */
    public boolean needsTypes(ByteBuf bytes, int frame) {
        int payload = frame + Frames.HEADER;
        PreparedStatement statement = executed(bytes, payload);
        return statement != null
                && statement.serverLacksTypes
                && statement.types != null
                && statement.types.areReliedOn(bytes, payload, payload + Frames.length(bytes, frame));
    }

    public byte[] withTypes(byte[] command) {
        PreparedStatement statement = executed(Unpooled.wrappedBuffer(command), 0);
        return statement == null || statement.types == null ? command : statement.types.addTo(command);
    }

    private @Nullable PreparedStatement executed(ByteBuf bytes, int payload) {
        return Command.executes(bytes.getUnsignedByte(payload))
                ? ids.find(bytes.getIntLE(payload + 1), holdings)
                : null;
    }

    public void close() {
        resend.release();
    }
}
