package io.bdrproxy.proxy.guard;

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
import io.bdrproxy.protocol.message.ErrorPacket;
import io.bdrproxy.protocol.message.ResultWriter;
import io.bdrproxy.protocol.message.TextResult;
import io.bdrproxy.proxy.conversation.Conversation;
import io.bdrproxy.proxy.conversation.Row;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Learns a session's settings by asking the session itself, since no tracking could be sure of them. It asks only when
 * an answer is needed: each query resets the client's warnings and ROW_COUNT().
 */
final class SessionProbe implements SessionView, Dialect {
    private static final int INTERRUPTED = 1317;
    private static final int UTF8MB4_GENERAL = 45;

    private record Settings(
            String sqlMode,
            CharacterSet client,
            CharacterSet results,
            int resultsCollation,
            String schema,
            boolean logsToBinlog,
            String defaultEngine,
            boolean explicitDefaults,
            String user,
            String server) {}

    private final Conversation conversation;
    private final GuardState state;
    private final Map<ObjectName, Boolean> temporary = new HashMap<>();
    private @Nullable Settings settings;
    private boolean leftError;

    SessionProbe(Conversation conversation, GuardState state) {
        this.conversation = conversation;
        this.state = state;
    }

    /** A statement has run that may have changed the answers. */
    void forget() {
        settings = null;
        temporary.clear();
        leftError = false;
    }

    /** Makes sure that the next reply is to the next command, before trusting one that carries no proof. */
    void confirmInStep() {
        settings();
    }

    private Settings settings() {
        if (settings == null) {
            Row row = conversation.select(
                    "@@sql_mode",
                    "@@character_set_client",
                    "COALESCE(@@character_set_results, 'utf8mb4')",
                    "DATABASE()",
                    "@@sql_log_bin + 0",
                    "@@default_storage_engine",
                    "@@explicit_defaults_for_timestamp + 0",
                    "USER()",
                    "CONVERT(" + DdlRequest.SERVER_IDENTITY + " USING utf8mb4)");
            settings = new Settings(
                    row.text(0),
                    new CharacterSet(row.text(1)),
                    new CharacterSet(row.text(2)),
                    row.result().lastCollation(UTF8MB4_GENERAL),
                    row.text(3),
                    !row.text(4).equals("0"),
                    row.text(5),
                    !row.text(6).equals("0"),
                    row.text(7),
                    row.text(8));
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
        return settings().schema().isEmpty() ? null : settings().schema();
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
    public NamedStatements namedStatements() {
        return state.named;
    }

    boolean logsToBinlog() {
        return settings().logsToBinlog();
    }

    @Override
    public boolean isTemporary(ObjectName table) {
        return temporary.computeIfAbsent(table, this::askIfTemporary);
    }

    private boolean askIfTemporary(ObjectName table) {
        Charset charset = characterSet().java();
        String sql = "SHOW CREATE TABLE " + table.quoted();
        if (!charset.newEncoder().canEncode(sql)) {
            return false;
        }
        List<byte[]> reply = conversation.query(sql.getBytes(charset));
        if (ErrorPacket.is(reply.getLast())
                && ErrorPacket.parse(reply.getLast()).code() != INTERRUPTED) {
            leftError = true;
            return false;
        }
        return column(conversation.result(reply), 1).getFirst().startsWith("CREATE TEMPORARY ");
    }

    /** The server converts the text to the connection's character set, then reads it in the client's. */
    @Override
    public Optional<Sql> evaluate(Source source) {
        Dialect now = snapshot();
        byte[] expression = new PayloadWriter()
                .text("CAST((")
                .bytes(source.expression())
                .text(") AS CHAR)")
                .toBytes();
        return Optional.ofNullable(conversation.select(List.of(expression)).bytes(0))
                .map(text -> new Sql(text, 0, text.length, now));
    }

    /** The session's privileges, with those of its active roles. */
    List<String> grants() {
        confirmInStep();
        return column(conversation.result(conversation.query("SHOW GRANTS")), 0);
    }

    private List<String> column(TextResult result, int column) {
        List<String> values = new ArrayList<>();
        for (int row = 0; row < result.rowCount(); row++) {
            values.add(result.text(row, column, resultsCharset()));
        }
        return values;
    }

    DdlRequest request(Verdict verdict, Sql statement) {
        Settings now = settings();
        return new DdlRequest(
                verdict, statement.text(), now.schema(), now.user(), now.server(), state.threadId, now.logsToBinlog());
    }

    /** Writes the proxy's own results as this session expects them. */
    ResultWriter resultWriter() {
        Settings now = settings();
        clean();
        return new ResultWriter(
                conversation.capabilities(), conversation.status(), resultsCharset(), now.resultsCollation());
    }

    Reply error(ErrorPacket error) {
        Charset charset = resultsCharset();
        clean();
        return Reply.of(error.encode(charset));
    }

    private Charset resultsCharset() {
        return settings().results().java();
    }

    /** Takes a probe's error out of SHOW WARNINGS, which MariaDB does only for a query on a table. */
    private void clean() {
        if (leftError) {
            leftError = false;
            conversation.query("SELECT 1 FROM (SELECT 1) AS a LIMIT 0");
        }
    }
}
