package io.bdrproxy.proxy.guard;

import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.protocol.message.ErrorPacket;
import io.bdrproxy.protocol.message.TextResult;
import io.bdrproxy.proxy.conversation.Conversation;
import io.bdrproxy.proxy.leg.ClientError;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** What a session can see and do, as its own SHOW statements tell. */
final class Visibility {
    static final String CLEARS_WARNINGS = "SELECT 1 FROM (SELECT 1) AS a LIMIT 0";

    private static final int INTERRUPTED = ClientError.interrupted().code();

    private final Conversation conversation;

    /** Asking for them first also proves that the replies are in step. */
    private final Supplier<SessionSettings> settings;

    private final Map<ObjectName, Boolean> temporary = new HashMap<>();
    private boolean leftError;

    Visibility(Conversation conversation, Supplier<SessionSettings> settings) {
        this.conversation = conversation;
        this.settings = settings;
    }

    /** A statement of the client's has run. */
    void forget() {
        temporary.clear();
        leftError = false;
    }

    boolean isTemporary(ObjectName table) {
        return temporary.computeIfAbsent(table, this::askIfTemporary);
    }

    private boolean askIfTemporary(ObjectName table) {
        return show("SHOW CREATE TABLE " + table.quoted())
                .filter(result ->
                        result.text(0, 1, settings.get().results().java()).startsWith("CREATE TEMPORARY "))
                .isPresent();
    }

    /** Whether the account has no right at all on the procedure, or on the package that holds it. */
    boolean isHidden(List<String> routine) {
        return show("SHOW CREATE PROCEDURE " + quoted(routine)).isEmpty()
                && (routine.size() < 2
                        || show("SHOW CREATE PACKAGE " + quoted(routine.subList(0, routine.size() - 1)))
                                .isEmpty());
    }

    private static String quoted(List<String> name) {
        return name.stream().map(ObjectName::quote).collect(Collectors.joining("."));
    }

    /** The session's privileges, with those of its active roles. */
    List<String> grants() {
        return conversation.grants(settings.get().results().java());
    }

    private Optional<TextResult> show(String sql) {
        Charset charset = settings.get().client().java();
        if (!charset.newEncoder().canEncode(sql)) {
            return Optional.empty();
        }
        List<byte[]> reply = conversation.query(sql.getBytes(charset));
        if (ErrorPacket.is(reply.getLast())
                && ErrorPacket.parse(reply.getLast()).code() != INTERRUPTED) {
            leftError = true;
            return Optional.empty();
        }
        return Optional.of(conversation.result(reply));
    }

    /** Takes a failed SHOW's error out of SHOW WARNINGS, which MariaDB does only for a query on a table. */
    void clearError() {
        if (leftError) {
            leftError = false;
            conversation.query(CLEARS_WARNINGS);
        }
    }
}
