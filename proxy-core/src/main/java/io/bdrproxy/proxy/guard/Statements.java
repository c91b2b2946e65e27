package io.bdrproxy.proxy.guard;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.route.Judge;
import io.bdrproxy.policy.route.Judgement;
import io.bdrproxy.policy.route.Prepared;
import io.bdrproxy.policy.route.Route;
import io.bdrproxy.policy.route.Source;
import io.bdrproxy.proxy.conversation.Conversation;
import io.bdrproxy.proxy.screen.Screen;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes one statement of a COM_QUERY. An empty answer means that it has not been sent, and may be as it is. */
final class Statements {
    private final GuardServices services;
    private final GuardState state;
    private final Conversation conversation;
    private final SessionProbe session;
    private final AdminRunner admin;

    /** Wraps SQL in the packet that the client's came in, with its attributes. */
    private final Function<Sql, byte[]> asCommand;

    Statements(
            GuardServices services,
            GuardState state,
            Conversation conversation,
            SessionProbe session,
            Function<Sql, byte[]> asCommand) {
        this.services = services;
        this.state = state;
        this.conversation = conversation;
        this.session = session;
        this.admin = new AdminRunner(services, session);
        this.asCommand = asCommand;
    }

    Optional<Reply> take(Sql statement) {
        Route route = Route.of(statement);
        Optional<Source> source = switch (route.core()) {
            case Route.Prepare prepare -> Optional.of(prepare.source());
            case Route.ExecuteImmediate immediate -> Optional.of(immediate.source());
            default -> Optional.empty();
        };
        if (source.isEmpty() || source.get().isStable()) {
            return take(route, statement);
        }
        // The expression could give the server another text than it gave us, so the server gets our copy.
        Sql fixed = source.get().replacedIn(statement, session.evaluate(source.get()));
        return take(Route.of(fixed), fixed).or(() -> Optional.of(relay(fixed)));
    }

    private Optional<Reply> take(Route route, Sql statement) {
        return switch (route.core()) {
            case Route.Admin(Sql text) -> Optional.of(admin.run(text, false));
            case Route.Prepare prepare when isFree(route) -> Optional.of(prepare(route, prepare, statement));
            case Route.Deallocate(String name)
            when !state.named.find(name).isEmpty() && isFree(route) -> {
                session.confirmInStep();
                Reply reply = relay(statement);
                if (!reply.failed()) {
                    state.named.remove(name);
                }
                yield Optional.of(reply);
            }
            case Route.Direct(Sql text)
            when route instanceof Route.Direct && text.tokens().at("USE") ->
                Optional.of(session.changeSchema(asCommand.apply(statement)));
            case Route.Direct(Sql text) ->
                new Restores(services, state, session)
                        .take(text, () -> enforce(route, statement).orElseGet(() -> relay(statement)))
                        .or(() -> enforce(route, statement));
            case Route.Call call -> {
                session.trustRememberedSchema();
                yield enforce(route, statement);
            }
            case Route.Execute(String name) -> execute(route, state.named.find(name), statement);
            default -> enforce(route, statement);
        };
    }

    /** Whether nothing managed hides in a SET STATEMENT around the route. */
    private boolean isFree(Route route) {
        return !services.judge().judge(route, session).verdict().ddlClass().managed();
    }

    private Reply prepare(Route route, Route.Prepare prepare, Sql statement) {
        Optional<Sql> text = harmlessLiteral(prepare.source()).or(() -> session.evaluate(prepare.source()));
        boolean harmless = text.isPresent() && !startsGuarded(text.get());
        if (!state.named.find(prepare.name()).isEmpty()) {
            session.confirmInStep();
        }
        String schema = harmless ? null : session.schema();
        Sql sent = statement;
        if (!harmless && text.isPresent() && Route.of(text.get()) instanceof Route.Admin) {
            String standIn = admin.standIn(text.get());
            sent = prepare.source().replacedIn(statement, " '" + standIn + "' ");
            conversation.tap().preparing(standIn.getBytes(US_ASCII));
        } else {
            text.ifPresent(known -> conversation.tap().preparing(known.toBytes()));
        }
        Reply reply = relay(sent);
        if (reply.failed()) {
            return reply;
        }
        if (harmless) {
            state.named.remove(prepare.name());
        } else if (text.isEmpty() || Judge.changesReading(route)) {
            state.named.put(prepare.name(), new Prepared.Opaque());
        } else {
            state.named.put(prepare.name(), new Prepared.Known(text.get(), schema));
        }
        return reply;
    }

    /** ASCII is the same in every character set, so the session need not be asked. */
    private Optional<Sql> harmlessLiteral(Source source) {
        return source.literal()
                .filter(US_ASCII.newEncoder()::canEncode)
                .map(text -> new Sql(text.getBytes(US_ASCII), 0, text.length(), session))
                .filter(text -> !startsGuarded(text));
    }

    private Optional<Reply> execute(Route route, List<Prepared> candidates, Sql statement) {
        if (candidates.size() == 1 && candidates.getFirst() instanceof Prepared.Known known) {
            return Route.of(known.text()) instanceof Route.Admin
                    ? Optional.of(admin.run(known.text(), false))
                    : enforce(route, statement, known.text(), known.schema());
        }
        return enforce(route, statement);
    }

    private Optional<Reply> enforce(Route route, Sql statement) {
        return enforce(route, statement, statement, null);
    }

    private Optional<Reply> enforce(Route route, Sql statement, Sql stamped, @Nullable String preparedIn) {
        Judgement judgement = services.judge().judge(route, session);
        return new Enforcer(services, state, conversation, session)
                .enforce(judgement, stamped, preparedIn, asCommand.apply(statement))
                .answer();
    }

    private boolean startsGuarded(Sql text) {
        ByteBuf bytes = Unpooled.wrappedBuffer(text.toBytes());
        return Screen.startsGuarded(bytes, 0, bytes.writerIndex(), false, state.server.mariaDb());
    }

    Reply relay(Sql statement) {
        return session.relay(asCommand.apply(statement));
    }
}
