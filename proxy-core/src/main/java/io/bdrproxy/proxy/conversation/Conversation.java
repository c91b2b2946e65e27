package io.bdrproxy.proxy.conversation;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.bdrproxy.protocol.frame.MalformedPacketException;
import io.bdrproxy.protocol.frame.PayloadWriter;
import io.bdrproxy.protocol.message.Capabilities;
import io.bdrproxy.protocol.message.ErrorPacket;
import io.bdrproxy.protocol.message.QueryAttributes;
import io.bdrproxy.protocol.message.Status;
import io.bdrproxy.protocol.message.TextResult;
import io.bdrproxy.protocol.response.ReplyTracker;
import io.bdrproxy.proxy.conversation.Exchange.Kind;
import io.bdrproxy.proxy.leg.Legs;
import io.bdrproxy.proxy.leg.Phase;
import io.bdrproxy.proxy.leg.Tap;
import java.nio.charset.Charset;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A session, lent to a virtual thread while no other reply is due. The client's next commands wait in its inbox. */
public final class Conversation {
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Line line;
    private final Legs legs;
    private final Capabilities capabilities;
    private final ReplyTracker tracker;
    private final boolean outlivesBackend;
    private boolean moreFollows;

    /** Touched only on the event loop. */
    private @Nullable Exchange exchange;

    private Conversation(Line line, boolean outlivesBackend) {
        this.line = line;
        this.legs = line.legs();
        this.capabilities = line.capabilities();
        this.tracker = line.tracker();
        this.outlivesBackend = outlivesBackend;
    }

    /** Runs the work on a thread of its own, and then, if the session lives, {@code next} on the event loop. */
    public static <T> void start(Line line, Function<Conversation, T> work, Consumer<T> next) {
        new Conversation(line, false).run(work, next);
    }

    /** The same, but the loss of the server only makes the work's queries throw {@link BackendLost}. */
    public static <T> void startOutlivingBackend(Line line, Function<Conversation, T> work, Consumer<T> next) {
        new Conversation(line, true).run(work, next);
    }

    private <T> void run(Function<Conversation, T> work, Consumer<T> next) {
        legs.enter(new Waiting());
        Thread.startVirtualThread(() -> {
            try {
                T result = work.apply(this);
                whileAlive(() -> next.accept(result));
            } catch (SessionEnded e) {
                // The close has been counted, and nobody waits for an answer.
            } catch (RuntimeException | Error e) {
                legs.execute(() -> legs.abort(e));
            }
        });
    }

    public Capabilities capabilities() {
        return capabilities;
    }

    public Tap tap() {
        return line.tap();
    }

    /** What the last reply said. */
    public ReplyTracker tracker() {
        return tracker;
    }

    /** Says whether the client's packet holds another statement, which each status that it is sent must announce. */
    public void setMoreFollows(boolean more) {
        moreFollows = more;
    }

    /** The status flags for a reply of the proxy's own. */
    public int status() {
        return (tracker.status() & Status.OF_SESSION) | (moreFollows ? Status.MORE_RESULTS : 0);
    }

    /** Sends a command of the proxy's own, and returns every packet of the reply. */
    public List<byte[]> ask(byte[] command) {
        return exchange(command, Kind.PRIVATE);
    }

    /** Sends a command in the client's name, with its statement ids, and drops the reply. */
    public void tell(byte[] command) {
        exchange(command, Kind.UNANSWERED);
    }

    /** Sends a command of the proxy's own, which must succeed. */
    public void execute(byte[] command) {
        byte[] last = ask(command).getLast();
        if (ErrorPacket.is(last)) {
            throw new ServerError(last);
        }
    }

    public void executeSql(byte[] sql) {
        execute(QueryAttributes.query(sql, capabilities));
    }

    public void execute(String asciiSql) {
        executeSql(asciiSql.getBytes(US_ASCII));
    }

    public List<byte[]> query(byte[] sql) {
        return ask(QueryAttributes.query(sql, capabilities));
    }

    public List<byte[]> query(String asciiSql) {
        return query(asciiSql.getBytes(US_ASCII));
    }

    public Row select(String... expressions) {
        return select(
                Arrays.stream(expressions).map(text -> text.getBytes(US_ASCII)).toList());
    }

    /**
     * Evaluates expressions, whatever the session's settings. The server echoes a random number, which proves that this
     * reply and the next are to the proxy's queries and not to something that the client slipped in ahead.
     */
    public Row select(List<byte[]> expressions) {
        byte[] proof = Long.toString(RANDOM.nextLong() >>> 1).getBytes(US_ASCII);
        var sql = new PayloadWriter().text("SELECT CAST(").bytes(proof).text(" AS BINARY) AS a");
        expressions.forEach(value -> sql.text(", CAST(").bytes(value).text(" AS BINARY) AS a"));
        TextResult result = result(query(sql.text(", ' ' AS a LIMIT 1").toBytes()));
        if (result.rowCount() != 1 || !Arrays.equals(proof, result.value(0, 0))) {
            throw new MalformedPacketException("its commands and the server's replies are out of step");
        }
        return new Row(result);
    }

    /** What SHOW GRANTS says, which the session sends in this character set. */
    public List<String> grants(Charset charset) {
        TextResult lines = result(query("SHOW GRANTS"));
        return IntStream.range(0, lines.rowCount())
                .mapToObj(row -> lines.text(row, 0, charset))
                .toList();
    }

    /** Reads a reply that should be one result set. */
    public TextResult result(List<byte[]> reply) {
        if (ErrorPacket.is(reply.getLast())) {
            throw new ServerError(reply.getLast());
        }
        return new TextResult(reply, capabilities);
    }

    /** Sends the client's command and relays the reply, all but its last packet, which is returned. */
    public byte[] relay(byte[] command) {
        return exchange(command, Kind.RELAYED).getLast();
    }

    /** Like {@link #relay}, but waits for the end of the reply even if the client goes away. */
    public byte[] relayToTheEnd(byte[] command) {
        return exchange(command, Kind.RELAYED_TO_THE_END).getLast();
    }

    /** Sends the client the next packets of its reply. */
    public void reply(List<byte[]> packets) {
        whileAlive(() -> packets.forEach(legs.client()::send));
    }

    private void whileAlive(Runnable step) {
        legs.execute(() -> {
            if (!legs.ended()) {
                step.run();
            }
        });
    }

    private List<byte[]> exchange(byte[] command, Kind kind) {
        var next = new Exchange(line, kind, moreFollows);
        legs.execute(() -> {
            exchange = next;
            if (legs.ended() || !legs.hasBackend()) {
                abandon();
            } else {
                next.send(command);
            }
        });
        try {
            return next.kept.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof BackendLost lost ? lost : new SessionEnded();
        }
    }

    private void abandon() {
        if (exchange != null) {
            exchange.kept.completeExceptionally(legs.ended() ? new SessionEnded() : new BackendLost());
            exchange = null;
        }
    }

    private final class Waiting implements Phase {
        @Override
        public void clientReady() {
            if (exchange != null) {
                exchange.upload();
            }
        }

        @Override
        public void backendReady() {
            if (exchange != null && exchange.readReply()) {
                exchange = null;
                if (legs.ended()) {
                    legs.closeBackend();
                }
            }
            // What nobody asked for is the server's reason for closing the connection.
            byte[] farewell = exchange == null ? legs.backend().receive() : null;
            if (farewell != null && !legs.ended() && !outlivesBackend) {
                legs.client().send(farewell);
            }
        }

        /** The server sees the client's end of file as it would direct, and may yet say how the statement ended. */
        @Override
        public void ended() {
            if (exchange != null && exchange.kind == Kind.RELAYED_TO_THE_END) {
                legs.backend().stopSending();
            } else {
                legs.closeBackend();
            }
        }

        @Override
        public boolean outlivesBackend() {
            if (outlivesBackend) {
                legs.dropBackend();
                abandon();
            }
            return outlivesBackend;
        }

        @Override
        public void backendClosed() {
            abandon();
        }
    }
}
