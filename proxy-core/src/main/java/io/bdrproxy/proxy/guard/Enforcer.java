package io.bdrproxy.proxy.guard;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.bdrproxy.cluster.site.Admission;
import io.bdrproxy.cluster.site.DdlRequest;
import io.bdrproxy.cluster.site.Site;
import io.bdrproxy.cluster.site.SiteException;
import io.bdrproxy.cluster.site.Stamp;
import io.bdrproxy.policy.ddl.DdlClass;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.role.MigrationHistory;
import io.bdrproxy.policy.role.Role;
import io.bdrproxy.policy.role.RoleMatrix;
import io.bdrproxy.policy.route.Judgement;
import io.bdrproxy.policy.route.Prepared;
import io.bdrproxy.policy.route.Route;
import io.bdrproxy.protocol.message.ErrorPacket;
import io.bdrproxy.proxy.conversation.Conversation;
import io.bdrproxy.proxy.leg.ClientError;
import io.bdrproxy.proxy.screen.Screen;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts a judged statement to the site, and then refuses it or runs it inside its stamp. */
final class Enforcer {
    private static final Logger LOG = LoggerFactory.getLogger(Enforcer.class);

    private static final String UNSEEN_ROUTINE =
            "bdr-proxy refuses this CALL under the site's BDR role, and says why only"
                    + " to an account that may call the routine.";

    private static final String UNCOORDINATED = "This cannot be coordinated. ";

    /** What became of a statement. */
    sealed interface Outcome {
        default Optional<Reply> answer() {
            return switch (this) {
                case Free() -> Optional.empty();
                case Ran(Reply reply) -> Optional.of(reply);
                case Refused(Reply reply) -> Optional.of(reply);
            };
        }
    }

    /** It has not been sent, and may be relayed like any other. */
    record Free() implements Outcome {}

    record Ran(Reply reply) implements Outcome {}

    record Refused(Reply reply) implements Outcome {}

    private final GuardServices services;
    private final GuardState state;
    private final Conversation conversation;
    private final SessionProbe session;

    Enforcer(GuardServices services, GuardState state, Conversation conversation, SessionProbe session) {
        this.services = services;
        this.state = state;
        this.conversation = conversation;
        this.session = session;
    }

    /**
     * @param statement the text for the stamp
     * @param preparedIn the default schema in which it was prepared, if it was
     */
    Outcome enforce(Judgement judgement, Sql statement, @Nullable String preparedIn, byte[] command) {
        if (judgement.mayChangeSchema()) {
            session.doubtSchema();
        }
        Optional<String> unlogged = UnloggedWrites.refusal(judgement.logSwitch(), services.site(), session);
        if (unlogged.isPresent()) {
            return new Refused(session.error(ClientError.DDL_REFUSED.saying(unlogged.get())));
        }
        if (!judgement.verdict().ddlClass().managed()) {
            return MigrationHistory.writtenBy(statement)
                    .filter(table -> has(Role.SECONDARY))
                    .<Outcome>map(table ->
                            new Refused(session.error(ClientError.DDL_REFUSED.saying(MigrationHistory.refusal(table)))))
                    .orElseGet(() -> setsCoordinate(statement) ? remember(command) : new Free());
        }
        boolean toCoordinate = judgement.verdict().ddlClass() == DdlClass.NON_REPLICABLE
                && !state.restoring
                && !judgement.routineUnread()
                && session.coordinates()
                && has(Role.PRIMARY);
        Optional<Sql> ddl =
                toCoordinate && judgement.verdict().canBeCoordinated() ? ownText(statement) : Optional.empty();
        if (ddl.isPresent()) {
            Outcome outcome = coordinate(
                    session.request(judgement.verdict().requested(), ddl.get(), preparedIn), ddl.get(), command);
            services.stats().ddlDecided(outcome instanceof Ran);
            return outcome;
        }
        Site site = services.site();
        // Most routines hold no DDL, and a site with no role would run it anyway.
        boolean unreadWithNoRole =
                judgement.routineUnread() && site.lastKnownRole().equals(Optional.of(Role.UNSET));
        Admission admission = state.restoring || unreadWithNoRole
                ? new Admission.Unstamped()
                : admit(judgement, statement, preparedIn);
        Outcome outcome = switch (admission) {
            case Admission.Unstamped() -> new Free();
            case Admission.Stamped(Stamp stamp) -> run(stamp, command);
            case Admission.ReadOnly(int code, String message) ->
                new Refused(session.error(new ErrorPacket(code, "HY000", message)));
            case Admission.Refused(String message) -> {
                LOG.info("Refused {}", judgement.verdict().clause().replaceAll("\\p{Cntrl}", " "));
                yield new Refused(session.error(ClientError.DDL_REFUSED.saying(
                        mayKnowWhy(judgement, statement)
                                ? (toCoordinate ? UNCOORDINATED : "") + message
                                : UNSEEN_ROUTINE)));
            }
        };
        services.stats().ddlDecided(!(outcome instanceof Refused));
        if (!(outcome instanceof Refused)) {
            judgement.preparedNames().forEach(name -> session.namedStatements().put(name, new Prepared.Opaque()));
        }
        return outcome;
    }

    private static boolean setsCoordinate(Sql statement) {
        return statement.tokens().at("SET")
                && new String(statement.toBytes(), ISO_8859_1)
                        .toLowerCase(Locale.ROOT)
                        .contains(Screen.COORDINATE);
    }

    private Outcome remember(byte[] command) {
        Reply reply = session.relay(command);
        session.forget();
        if (!reply.failed()) {
            session.coordinates();
        }
        return new Ran(reply);
    }

    /** The DDL itself, without what wraps it. */
    private Optional<Sql> ownText(Sql statement) {
        return switch (Route.of(statement).core()) {
            case Route.Direct(Sql text) -> Optional.of(text);
            case Route.ExecuteImmediate immediate ->
                session.evaluate(immediate.source()).flatMap(this::ownText);
            default -> Optional.empty();
        };
    }

    private Outcome coordinate(DdlRequest request, Sql text, byte[] command) {
        return RoleMatrix.refusal(Role.PRIMARY, request.verdict(), request.logsToBinlog())
                .<Outcome>map(message -> new Refused(session.error(ClientError.DDL_REFUSED.saying(message))))
                .orElseGet(() ->
                        new CoordinatedStatement(services, conversation, session, command).coordinate(request, text));
    }

    /** While the role cannot be read, it is the one last seen. */
    private boolean has(Role role) {
        try {
            return services.site().role() == role;
        } catch (SiteException e) {
            return services.site().lastKnownRole().equals(Optional.of(role));
        }
    }

    /** A refusal quotes the routine's body. */
    private boolean mayKnowWhy(Judgement judgement, Sql statement) {
        if (judgement.routineUnread()) {
            return true;
        }
        return Route.of(statement).core() instanceof Route.Call call
                ? !session.isHidden(call.name())
                : judgement.routines().stream()
                        .noneMatch(routine -> session.isHidden(List.of(routine.schema(), routine.name())));
    }

    private Admission admit(Judgement judgement, Sql statement, @Nullable String preparedIn) {
        try {
            return services.site().admit(session.request(judgement.verdict(), statement, preparedIn));
        } catch (SiteException e) {
            return new Admission.Refused("bdr-proxy refuses "
                    + judgement.verdict().clause() + " while it cannot read this site's BDR role. " + e.getMessage());
        }
    }

    /**
     * The stamp closes before the client hears of the end, so that its next statement falls outside. With no reply it
     * stays open until the thread has ended: DDL goes on running after its connection is lost.
     */
    private Outcome run(Stamp stamp, byte[] command) {
        session.putBack();
        Reply reply = Reply.of(conversation.relayToTheEnd(command));
        services.site().close(stamp, reply.outcome());
        return new Ran(reply);
    }
}
