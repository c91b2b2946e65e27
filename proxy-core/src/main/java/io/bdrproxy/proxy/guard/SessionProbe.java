package io.bdrproxy.proxy.guard;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bdrproxy.cluster.site.DdlRequest;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.policy.ddl.Verdict;
import io.bdrproxy.policy.lex.CharacterSet;
import io.bdrproxy.policy.lex.Dialect;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.route.NamedStatements;
import io.bdrproxy.policy.route.SessionView;
import io.bdrproxy.policy.route.Source;
import io.bdrproxy.protocol.frame.PayloadWriter;
import io.bdrproxy.protocol.message.Command;
import io.bdrproxy.protocol.message.ErrorPacket;
import io.bdrproxy.protocol.message.ResultWriter;
import io.bdrproxy.proxy.conversation.Conversation;
import io.bdrproxy.proxy.conversation.Row;
import io.bdrproxy.proxy.conversation.ServerError;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Learns a session's settings by asking the session itself, since no tracking could be sure of them. It asks only when
 * an answer is needed: each query resets the client's warnings and ROW_COUNT(). FOUND_ROWS() it puts back.
 */
final class SessionProbe implements SessionView, Dialect {
    private final Conversation conversation;
    private final GuardState state;
    private final Visibility visibility;
    private @Nullable SessionSettings settings;

    private boolean schemaInDoubt;
    private boolean trustsRememberedSchema;
    private final FoundRows foundRows = new FoundRows();

    SessionProbe(Conversation conversation, GuardState state) {
        this.conversation = conversation;
        this.state = state;
        this.visibility = new Visibility(conversation, this::settings);
    }

    /** A statement has run that may have changed the answers. */
    void forget() {
        settings = null;
        visibility.forget();
        trustsRememberedSchema = false;
        schemaInDoubt = false;
    }

    /** Makes sure that the next reply is to the next command, before trusting one that carries no proof. */
    void confirmInStep() {
        settings();
    }

    /** Undoes what can be undone of our queries, before the client's statement runs or is answered. */
    void putBack() {
        foundRows.putBack(conversation);
    }

    Reply relay(byte[] command) {
        putBack();
        return Reply.of(conversation.relay(command));
    }

    /** For a CALL, whose arguments may read what a query would reset. */
    void trustRememberedSchema() {
        trustsRememberedSchema = true;
    }

    /** The statement that is about to run may change the schema. */
    void doubtSchema() {
        schemaInDoubt = true;
        state.schema = null;
    }

    /** Relays a USE or a COM_INIT_DB, and asks for the schema at once, when ROW_COUNT() is known to be 0. */
    Reply changeSchema(byte[] command) {
        state.schema = null;
        Reply reply = relay(command);
        forget();
        if (!reply.failed()) {
            try {
                settings();
                putBack();
                // Its OK makes ROW_COUNT() 0 again, and unlike a DO it leaves FOUND_ROWS() alone.
                conversation.ask(new byte[] {Command.PING});
            } catch (ServerError e) {
                // The client's command has succeeded, and the next CALL asks again.
            }
        }
        return reply;
    }

    private SessionSettings settings() {
        if (settings == null) {
            settings = SessionSettings.ask(conversation);
            foundRows.note(settings.foundRows());
            state.schema = schemaInDoubt ? null : settings.schema();
        }
        return settings;
    }

    @Override
    public ServerVersion server() {
        return state.server;
    }

    @Override
    public String sqlMode() {
        return settings().sqlMode();
    }

    @Override
    public CharacterSet characterSet() {
        return settings().client();
    }

    @Override
    public Dialect dialect() {
        return this;
    }

    @Override
    public @Nullable String schema() {
        String schema = trustsRememberedSchema && state.schema != null
                ? state.schema
                : settings().schema();
        return schema.isEmpty() ? null : schema;
    }

    @Override
    public String defaultEngine() {
        return settings().defaultEngine();
    }

    @Override
    public boolean explicitDefaultsForTimestamp() {
        return settings().explicitDefaults();
    }

    @Override
    public Optional<String> collationOf(String characterSet) {
        confirmInStep();
        // DDL takes the collation that such a literal has. CONVERT ignores MySQL's default_collation_for_utf8mb4.
        return Optional.of(
                conversation.select("COLLATION(_" + characterSet + "'a')").text(0));
    }

    @Override
    public NamedStatements namedStatements() {
        return state.named;
    }

    String user() {
        return settings().user();
    }

    boolean logsToBinlog() {
        return settings().logsToBinlog();
    }

    @Override
    public boolean isTemporary(ObjectName table) {
        return visibility.isTemporary(table);
    }

    boolean isHidden(List<String> routine) {
        return visibility.isHidden(routine);
    }

    List<String> grants() {
        return visibility.grants();
    }

    /**
     * The server converts the text, and then reads it in the client's character set. MariaDB converts it to that one;
     * MySQL converts a literal to UTF-8, and a variable to the connection's.
     */
    @Override
    public Optional<Sql> evaluate(Source source) {
        Dialect now = snapshot();
        Optional<String> literal = state.server.mariaDb() ? Optional.empty() : source.literal();
        CharacterSet target =
                state.server.mariaDb() ? settings().client() : settings().connection();
        return literal.map(text -> text.getBytes(UTF_8))
                .or(() -> Optional.ofNullable(convert(source, target)))
                .map(text -> new Sql(text, 0, text.length, now));
    }

    /** Neither server converts a binary string. */
    private byte @Nullable [] convert(Source source, CharacterSet target) {
        byte[] expression = new PayloadWriter()
                .text("CONVERT((")
                .bytes(source.expression())
                .text(") USING " + target.name() + ")")
                .toBytes();
        return conversation.select(List.of(expression)).bytes(0);
    }

    /** Reads {@code @bdr_coordinate}, and remembers it unless it is NULL. */
    boolean coordinates() {
        confirmInStep();
        Row row = conversation.select("CONVERT(@bdr_coordinate USING utf8mb4)");
        if (row.bytes(0) != null) {
            state.coordinates = Set.of("1", "on", "true").contains(row.text(0).toLowerCase(Locale.ROOT));
        }
        return state.coordinates;
    }

    /** @param preparedIn the default schema in which the statement was prepared, if it was */
    DdlRequest request(Verdict verdict, Sql statement, @Nullable String preparedIn) {
        SessionSettings now = settings();
        return new DdlRequest(
                verdict,
                statement.text(),
                Objects.requireNonNullElse(preparedIn, now.schema()),
                now.user(),
                now.server(),
                state.threadId,
                now.pseudoThreadId(),
                now.logsToBinlog());
    }

    /** Writes the proxy's own results as this session expects them. */
    ResultWriter resultWriter() {
        SessionSettings now = settings();
        visibility.clearError();
        return new ResultWriter(
                conversation.capabilities(), conversation.status(), resultsCharset(), now.resultsCollation());
    }

    Reply error(ErrorPacket error) {
        Charset charset = resultsCharset();
        visibility.clearError();
        return Reply.of(error.encode(charset));
    }

    private Charset resultsCharset() {
        return settings().results().java();
    }
}
