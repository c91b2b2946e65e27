package io.bdrproxy.proxy.guard;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.bdrproxy.cluster.coordinate.Client;
import io.bdrproxy.cluster.coordinate.Coordination;
import io.bdrproxy.cluster.coordinate.Fences;
import io.bdrproxy.cluster.coordinate.Listeners;
import io.bdrproxy.cluster.coordinate.Request;
import io.bdrproxy.cluster.coordinate.Result;
import io.bdrproxy.cluster.coordinate.Rights;
import io.bdrproxy.cluster.site.DdlRequest;
import io.bdrproxy.cluster.site.SiteException;
import io.bdrproxy.policy.ddl.Footprint;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.protocol.message.ErrorPacket;
import io.bdrproxy.protocol.message.QueryAttributes;
import io.bdrproxy.proxy.conversation.Conversation;
import io.bdrproxy.proxy.conversation.Row;
import io.bdrproxy.proxy.leg.ClientError;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One statement that a session on the primary has asked to run at every site. */
final class CoordinatedStatement implements Client {
    private static final Duration USUAL_PATIENCE = Duration.ofSeconds(20);
    private static final long LEAST_PATIENCE_SECONDS = Listeners.GATHERING.toSeconds() + 1;
    /** The servers' defaults for {@code lock_wait_timeout} are a day and a year, so a lower value is somebody's choice. */
    private static final long MOST_PATIENCE_SECONDS = 3600;

    private static final int WARNING_CHARACTERS = 128;

    private final GuardServices services;
    private final Conversation conversation;
    private final SessionProbe session;
    private final byte[] command;
    private @Nullable Reply reply;

    CoordinatedStatement(GuardServices services, Conversation conversation, SessionProbe session, byte[] command) {
        this.services = services;
        this.conversation = conversation;
        this.session = session;
        this.command = command;
    }

    Enforcer.Outcome coordinate(DdlRequest ddl, Sql text) {
        var footprint = new Footprint(text, ddl.schema());
        Row facts = conversation.select(
                "CURRENT_USER()",
                "@@lock_wait_timeout",
                "IF(@@time_zone = 'SYSTEM', CONVERT(" + Coordination.SYSTEM_ZONE + " USING utf8mb4), '')");
        Optional<ErrorPacket> denial = denial(footprint, facts.text(0));
        if (denial.isPresent()) {
            return new Enforcer.Refused(session.error(denial.get()));
        }
        if (conversation.tracker().inTransaction()) {
            // The statement would commit it anyway, and its locks could keep the other sites' writes from arriving.
            conversation.tell(query("COMMIT AND NO CHAIN NO RELEASE"));
            if (conversation.tracker().inTransaction()) {
                return new Enforcer.Refused(session.error(ClientError.DDL_REFUSED.saying(
                        "bdr-proxy cannot coordinate " + ddl.verdict().clause()
                                + ", since this session's transaction could not be committed. End it first.")));
            }
        }
        long limit = Long.parseLong(facts.text(1));
        Duration patience = limit > MOST_PATIENCE_SECONDS
                ? USUAL_PATIENCE
                : Duration.ofSeconds(Math.max(limit, LEAST_PATIENCE_SECONDS));
        return switch (services.coordinator()
                .run(
                        new Request(ddl, footprint, text.dialect().sqlMode(), facts.text(0), facts.text(2), patience),
                        this)) {
            case Result.Sent(String behind) ->
                new Enforcer.Ran(behind.isEmpty() ? requireNonNull(reply) : warn("Yet to run at " + behind));
            case Result.Refused(String message) ->
                new Enforcer.Refused(session.error(ClientError.DDL_REFUSED.saying(message)));
            case Result.Cancelled() -> new Enforcer.Refused(session.error(ClientError.interrupted()));
        };
    }

    /** In the server's own words. */
    private Optional<ErrorPacket> denial(Footprint footprint, String account) {
        List<Footprint.Right> needed = new ArrayList<>(footprint.rights());
        for (ObjectName trigger : footprint.droppedTrigger().stream().toList()) {
            try {
                services.site()
                        .use(connection -> Fences.tableOf(connection, trigger))
                        .ifPresent(table -> needed.add(new Footprint.Right("TRIGGER", table)));
            } catch (SiteException failure) {
                return Optional.of(ClientError.FAILED.saying(String.valueOf(failure.getMessage())));
            }
        }
        var rights = new Rights(session.grants());
        String user = "'" + account.replaceFirst("@(?=[^@]*$)", "'@'") + "'";
        return needed.stream()
                .filter(right -> !rights.mayHave(right))
                .findFirst()
                .map(right -> right.object().name().isEmpty()
                        ? ClientError.DATABASE_DENIED.saying("Access denied for user " + user + " to database '"
                                + right.object().schema() + "'")
                        : ClientError.TABLE_DENIED.saying(
                                (right.privilege().isEmpty() ? "REFERENCES" : right.privilege())
                                        + " command denied to user " + user + " for table '"
                                        + right.object().name() + "'"));
    }

    /** The statement stands, so it must not fail: a migration tool would run it again. */
    private Reply warn(String message) {
        String text = message.substring(0, Math.min(message.length(), WARNING_CHARACTERS))
                .replaceAll("[^\\w ,.:()-]", "?");
        Reply warned = session.relay(query("SIGNAL SQLSTATE '01000' SET MESSAGE_TEXT = '" + text + "'"));
        return warned.failed() ? requireNonNull(reply) : warned;
    }

    private byte[] query(String sql) {
        return QueryAttributes.query(sql.getBytes(US_ASCII), conversation.capabilities());
    }

    /** MySQL's {@code max_execution_time} is for queries, and would not end the statement itself. */
    @Override
    public boolean await(String lock) {
        List<byte[]> answer = conversation.query("SELECT /*+ MAX_EXECUTION_TIME(2000000000) */ CAST(GET_LOCK('" + lock
                + "', 2000000) AND RELEASE_LOCK('" + lock + "') AS BINARY) LIMIT 1");
        return !ErrorPacket.is(answer.getLast())
                && conversation.result(answer).text(0, 0, UTF_8).equals("1");
    }

    @Override
    public String run() {
        session.putBack();
        reply = Reply.of(conversation.relayToTheEnd(command));
        return reply.outcome();
    }
}
