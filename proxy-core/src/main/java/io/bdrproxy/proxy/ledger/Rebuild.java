package io.bdrproxy.proxy.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.policy.session.Change;
import io.bdrproxy.protocol.message.Command;
import io.bdrproxy.protocol.message.Status;
import io.bdrproxy.proxy.conversation.Conversation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes a fresh session on the new server hold what the books say. Any error from the server ends the attempt. */
public final class Rebuild {
    private final Holdings holdings;
    private final Conversation conversation;
    private List<Change.Setting> settingsInForce = List.of();
    private byte @Nullable [] schemaInForce;

    private Rebuild(Holdings holdings, Conversation conversation) {
        this.holdings = holdings;
        this.conversation = conversation;
    }

    /** {@code oldStatus} holds the session's last status flags on the old server. */
    public static void run(Ledger ledger, Conversation conversation, int oldStatus) {
        ledger.ids.serverChanged();
        ledger.doubts.lastResult = true;
        new Rebuild(ledger.holdings, conversation).run((oldStatus & Status.AUTOCOMMIT) != 0);
    }

    private void run(boolean autocommit) {
        if (holdings.wasReset) {
            conversation.execute(new byte[] {Command.RESET_CONNECTION});
        }
        List<PreparedStatement> statements = new ArrayList<>(holdings.binary.values());
        statements.addAll(holdings.named.values());
        statements.sort(Comparator.comparingLong(statement -> context(statement).order()));
        statements.forEach(this::prepare);
        holdings.tablesCreated = 0;
        holdings.namedPrepares = holdings.named.size();

        apply(holdings.settings, holdings.schemaCommand);
        if (!holdings.insertId.equals("0")) {
            conversation.execute("DO LAST_INSERT_ID(" + holdings.insertId + ")");
        }
        if (autocommit != ((conversation.tracker().status() & Status.AUTOCOMMIT) != 0)) {
            conversation.execute("SET autocommit = " + (autocommit ? 1 : 0));
        }
        holdings.nextTransaction.forEach(
                setting -> conversation.executeSql(setting.statement().toBytes()));
    }

    /** A statement keeps the schema and the sql_mode of the time when it was first prepared. */
    private void prepare(PreparedStatement statement) {
        PreparedStatement.Context context = context(statement);
        apply(Objects.requireNonNullElse(context.settings(), holdings.settings), context.schemaCommand());
        if (statement.name.isEmpty()) {
            conversation.execute(statement.text);
            statement.serverId = conversation.tracker().serverId();
            statement.serverLacksTypes = true;
        } else {
            conversation.execute("SET @bdr_proxy_text = X'" + HexFormat.of().formatHex(statement.text) + "'");
            conversation.executeSql(
                    ("PREPARE " + ObjectName.quote(statement.name) + " FROM @bdr_proxy_text").getBytes(UTF_8));
            conversation.execute("SET @bdr_proxy_text = NULL");
        }
    }

    private void apply(List<Change.Setting> settings, byte @Nullable [] schemaCommand) {
        if (!settings.equals(settingsInForce)) {
            settings.forEach(
                    setting -> conversation.executeSql(setting.statement().toBytes()));
            settingsInForce = settings;
        }
        if (schemaCommand != null && !Arrays.equals(schemaCommand, schemaInForce)) {
            conversation.execute(schemaCommand);
            schemaInForce = schemaCommand;
        }
    }

    private static PreparedStatement.Context context(PreparedStatement statement) {
        return Objects.requireNonNull(statement.context);
    }
}
