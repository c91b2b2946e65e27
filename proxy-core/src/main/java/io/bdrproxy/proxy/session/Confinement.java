package io.bdrproxy.proxy.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bdrproxy.cluster.service.Grants;
import io.bdrproxy.policy.lex.CharacterSet;
import io.bdrproxy.policy.lex.Dialect;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.lex.Tokens;
import io.bdrproxy.policy.route.Route;
import io.bdrproxy.policy.route.Splitter;
import io.bdrproxy.protocol.frame.PayloadReader;
import io.bdrproxy.protocol.message.Command;
import io.bdrproxy.protocol.message.ErrorPacket;
import io.bdrproxy.protocol.response.ReplyTracker;
import io.bdrproxy.proxy.conversation.Conversation;
import io.bdrproxy.proxy.conversation.ServerError;
import io.bdrproxy.proxy.guard.AdminStatements;
import io.bdrproxy.proxy.guard.GuardServices;
import io.bdrproxy.proxy.leg.ClientError;
import io.bdrproxy.proxy.login.Handshake;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * What a drained site leaves of a session. Administrators must be able to resume the site, so they get in; but an
 * application may use such an account too, so they may not write. This guards against accidents: it is no privilege check.
 */
final class Confinement {
    private static final Set<String> HARMLESS =
            Set.of("SELECT", "SHOW", "SET", "USE", "DESC", "DESCRIBE", "KILL", "COMMIT", "ROLLBACK");

    private final GuardServices shared;
    private final Handshake handshake;
    private final ReplyTracker tracker;

    private volatile boolean administering;
    private volatile boolean on;

    /** A transaction that was open when the session was confined may hold writes, and its COMMIT is let through. */
    private volatile boolean inEarlierTransaction;

    /** Statements up to this id were prepared before the session was confined, so their text has not been seen here. */
    private int lastPreparedEarlier;

    private boolean madeReadOnly;

    Confinement(GuardServices shared, Handshake handshake, ReplyTracker tracker) {
        this.tracker = tracker;
        this.shared = shared;
        this.handshake = handshake;
    }

    /** For the session's guard, so that its admin statements pass through here. */
    GuardServices services() {
        return new GuardServices(
                shared.site(), shared.judge(), this::parse, shared.stats(), shared.coordinator(), shared.writers());
    }

    boolean isOn() {
        return on;
    }

    /** From any thread. */
    boolean mayWrite() {
        return !on || inEarlierTransaction;
    }

    void set(boolean confined) {
        if (confined && !on) {
            inEarlierTransaction = tracker.inTransaction();
            lastPreparedEarlier = tracker.preparedId();
        }
        on = confined;
    }

    /** Every reply has arrived. */
    void idle() {
        if (inEarlierTransaction && !tracker.inTransaction()) {
            inEarlierTransaction = false;
        }
    }

    /** Whether an admin statement is running, such as the one that drains the site. */
    boolean isAdministering() {
        return administering;
    }

    static boolean mayAdminister(Conversation conversation) {
        try {
            return Grants.parse(conversation.grants(UTF_8)).mayAdminister();
        } catch (ServerError refused) {
            return false;
        }
    }

    /** Whether the command that starts with this frame must be read in full. */
    boolean concerns(ByteBuf bytes, int frame) {
        return (on || madeReadOnly) && runsSql(Command.of(bytes, frame));
    }

    private static boolean runsSql(int command) {
        return Command.holdsSql(command) || Command.executes(command);
    }

    /**
     * Before a command. Only the server can tell that a SELECT calls a function which writes, so each transaction is made
     * read-only. The session's own setting stays as the client left it.
     */
    void prepare(Conversation conversation, byte[] command) {
        if (command.length == 0 || !runsSql(command[0] & 0xFF)) {
            return;
        }
        if (on) {
            if (!showsDiagnostics(command)) {
                madeReadOnly = true;
                // Inside a transaction this fails. It is sent even so, since an error may have ended that unseen.
                conversation.query("SET TRANSACTION READ ONLY");
            }
        } else if (madeReadOnly) {
            madeReadOnly = false;
            // A statement that used no table has left it for the next. This assignment cancels it.
            String mode = server().mariaDb() ? "@@session.tx_read_only" : "@@session.transaction_read_only";
            conversation.query("SET " + mode + " = " + mode);
        }
    }

    /** Any statement of ours would replace them. */
    private boolean showsDiagnostics(byte[] command) {
        return textOf(command)
                .map(Sql::tokens)
                .filter(text -> text.at("SHOW", "WARNINGS") || text.at("SHOW", "ERRORS"))
                .isPresent();
    }

    private Optional<Sql> textOf(byte[] command) {
        int start = Command.holdsSql(command[0])
                ? Command.sqlStart(Unpooled.wrappedBuffer(command), 0, command.length, handshake.capabilities())
                : -1;
        var dialect = new Dialect.Fixed(server(), "", CharacterSet.UTF8MB4);
        return start < 0 ? Optional.empty() : Optional.of(new Sql(command, start, command.length, dialect));
    }

    private ServerVersion server() {
        return ServerVersion.parse(handshake.greeting().version());
    }

    /** The predicate says whether the prepared statement with an id is an admin statement. */
    boolean forbids(byte[] command, IntPredicate isAdmin) {
        if (!on || command.length == 0) {
            return false;
        }
        if (Command.executes(command[0] & 0xFF)) {
            int named = (int) new PayloadReader(command).skip(1).fixed(4);
            int id = named == Command.LAST_STATEMENT ? tracker.preparedId() : named;
            return id <= lastPreparedEarlier && !isAdmin.test(id);
        }
        // On MariaDB, a transaction that ends another may write again; and what is prepared may run at any time.
        boolean mayBegin = command[0] == Command.QUERY && !tracker.inTransaction();
        return Command.holdsSql(command[0])
                && textOf(command).filter(text -> areHarmless(text, mayBegin)).isEmpty();
    }

    /** A packet's later statements could begin a transaction that has not been made read-only. */
    private static boolean areHarmless(Sql statements, boolean mayBegin) {
        for (int start = statements.start(); start < statements.end(); ) {
            Sql rest = statements.slice(start, statements.end());
            int end = Splitter.firstEnd(rest);
            boolean harmless = switch (Route.of(rest.upTo(end)).core()) {
                case Route.Admin admin -> true;
                case Route.Direct(Sql text) ->
                    text.tokens().atEnd() || (start == statements.start() && isHarmless(text.tokens(), mayBegin));
                default -> false;
            };
            if (!harmless) {
                return false;
            }
            start = end + 1;
        }
        return true;
    }

    private static boolean isHarmless(Tokens statement, boolean mayBegin) {
        if (statement.at("SET", "PASSWORD") || statement.at("SET", "DEFAULT", "ROLE")) {
            return false;
        }
        String verb = statement.next().keyword();
        if (!verb.equals("BEGIN") && !verb.equals("START")) {
            return HARMLESS.contains(verb);
        }
        while (!statement.atEnd()) {
            if (statement.next().is("WRITE")) {
                return false;
            }
        }
        return mayBegin;
    }

    ErrorPacket statementRefusal() {
        return ClientError.FAILED.saying("The site " + shared.site().name() + " is drained, so bdr-proxy takes only"
                + " single reads and ADMIN statements. Run ADMIN RESUME BDR SITE, or connect to the database direct.");
    }

    ErrorPacket loginRefusal() {
        return ClientError.BACKEND_UNAVAILABLE.saying(
                "The site " + shared.site().name() + " is drained for"
                        + " maintenance. Use another site until an administrator runs ADMIN RESUME BDR SITE.");
    }

    private AdminStatements.Command parse(Sql statement) throws AdminStatements.Failure {
        AdminStatements.Command parsed = shared.admin().parse(statement);
        return new AdminStatements.Command() {
            @Override
            public List<String> columns() {
                return parsed.columns();
            }

            @Override
            public List<? extends List<? extends @Nullable String>> run(AdminStatements.Caller caller)
                    throws AdminStatements.Failure {
                administering = true;
                try {
                    return parsed.run(caller);
                } finally {
                    administering = false;
                }
            }
        };
    }
}
