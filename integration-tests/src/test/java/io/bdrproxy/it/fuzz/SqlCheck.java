package io.bdrproxy.it.fuzz;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sql.AdminCheck;
import io.bdrproxy.policy.ddl.Addition;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.policy.ddl.Subject;
import io.bdrproxy.policy.lex.CharacterSet;
import io.bdrproxy.policy.lex.Dialect;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.lex.Token;
import io.bdrproxy.policy.lex.Tokens;
import io.bdrproxy.policy.role.MigrationHistory;
import io.bdrproxy.policy.route.Route;
import io.bdrproxy.policy.route.Splitter;
import io.bdrproxy.policy.session.Effects;
import io.bdrproxy.proxy.screen.Mentions;
import io.bdrproxy.proxy.screen.Screen;
import io.bdrproxy.proxy.screen.Verb;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Holds the lexer, the splitter, the screen and the classifier to each other. */
final class SqlCheck {
    private static final byte[] AROUND = "1.@\\'*/`$".getBytes(US_ASCII);

    private final Session session;
    private final byte[] text;
    private final ByteBuf bytes;
    private final Sql whole;
    private final boolean mariaDb;

    private SqlCheck(Session session, byte[] text) {
        this.session = session;
        this.text = text;
        this.bytes = Unpooled.wrappedBuffer(text);
        this.whole = session.read(text);
        this.mariaDb = session.dialect().server().mariaDb();
    }

    static void run(Input input) {
        var check = new SqlCheck(Session.chosenBy(input), input.rest());
        check.lexes(input.random());
        check.splits();
        check.screens(input.random());
        check.mentions();
    }

    /** All that the product asks about each statement of a text. */
    static void readAll(Session session, Sql text) {
        Effects.of(text);
        for (Sql statement : statements(text)) {
            assertThat(session.judge(statement).reason()).isNotEmpty();
            AdminCheck.parsesOrRefuses(statement);
            Subject subject = Subject.of(statement, session.schema());
            subject.normalise(piece -> {});
            Addition.find(statement, session.schema(), new ObjectName(session.schema(), "customers"), "c");
            MigrationHistory.writtenBy(statement);
        }
    }

    private void lexes(Random random) {
        List<Token> tokens = tokens(whole);
        int reached = 0;
        for (Token token : tokens) {
            if (token.start() < reached
                    || token.end() <= token.start()
                    || token.end() > text.length
                    || (token.kind() == Token.Kind.WORD && token.keyword().length() != token.end() - token.start())) {
                throw new AssertionError("a token does not fit its place: " + describe(token, 0));
            }
            reached = token.end();
        }
        byte[] amid = new byte[text.length + 4];
        for (int i = 0; i < amid.length; i++) {
            amid[i] = i >= 2 && i < text.length + 2 ? text[i - 2] : AROUND[random.nextInt(AROUND.length)];
        }
        assertThat(describe(tokens(session.read(amid).slice(2, text.length + 2)), 2))
                .as("the tokens amid other bytes")
                .isEqualTo(describe(tokens, 0));
    }

    private void splits() {
        readAll(session, whole);
        List<Token> pieces = new ArrayList<>();
        for (Sql statement : statements(whole)) {
            assertThat(statement.end() == text.length || text[statement.end()] == ';')
                    .isTrue();
            pieces.addAll(tokens(whole.slice(statement.start(), Math.min(text.length, statement.end() + 1))));
            if (Route.of(statement) instanceof Route.Direct) {
                assertThat(session.judge(respelt(statement)).ddlClass())
                        .as("the class with other comments and spaces")
                        .isEqualTo(session.judge(statement).ddlClass());
            }
        }
        // A server starts each statement outside any comment, though the last one has left one open.
        List<Token> tokens = tokens(whole);
        if (tokens.stream().noneMatch(token -> token.is(';') && token.inComment())) {
            assertThat(describe(pieces, 0)).as("the tokens of the parts").isEqualTo(describe(tokens, 0));
        }
    }

    /** The head of a large packet, and each frame of a huge one, is screened with no sight of the rest. */
    private void screens(Random random) {
        int cut = random.nextInt(text.length + 1);
        for (Sql statement : statements(whole)) {
            if (!needsJudging(statement)) {
                continue;
            }
            assertThat(Screen.startsGuarded(bytes, statement.start(), text.length, false, mariaDb))
                    .as("guarded")
                    .isTrue();
            if (statement.start() == 0) {
                assertThat(Screen.startsGuarded(bytes, 0, cut, true, mariaDb))
                        .as("guarded up to %d", cut)
                        .isTrue();
            } else {
                assertThat(Screen.afterSemicolons(bytes, 0, text.length, false, mariaDb))
                        .isEqualTo(Screen.Finding.GUARDED);
                assertThat(List.of(
                                Screen.afterSemicolons(bytes, 0, cut, true, mariaDb),
                                Screen.afterSemicolons(bytes, cut, text.length, false, mariaDb)))
                        .as("on both sides of %d", cut)
                        .contains(Screen.Finding.GUARDED);
            }
        }
    }

    private boolean needsJudging(Sql statement) {
        return switch (Route.of(statement).core()) {
            case Route.Direct(Sql direct) ->
                direct.tokens().at("USE")
                        || session.judge(direct).ddlClass().managed()
                        || MigrationHistory.writtenBy(statement).isPresent();
            // No server takes a single < for the start of a label.
            case Route.Block(Sql body) ->
                !body.tokens().peek().is('<')
                        || body.tokens().peek().through(body.end()).text().startsWith("<<");
            default -> true;
        };
    }

    private void mentions() {
        Dialect dialect = session.dialect();
        if (dialect.characterSet().equals(CharacterSet.UTF8MB4)
                && !dialect.hasMode("ANSI_QUOTES")
                && (Verb.of(bytes, 0, text.length) == Verb.WRITE || Verb.of(bytes, 0, text.length) == Verb.READ)
                && !Mentions.ofSessionState(
                        bytes, 0, Screen.trimmedEnd(bytes, 0, text.length), !dialect.hasMode("NO_BACKSLASH_ESCAPES"))) {
            assertThat(Effects.of(whole))
                    .as("the effects of what mentions nothing")
                    .isIn(Effects.NONE, Effects.SINGLE_WRITE);
        }
    }

    private Sql respelt(Sql statement) {
        var respelt = new ByteArrayOutputStream();
        int reached = statement.start();
        for (Token token : tokens(statement)) {
            if (token.start() > reached) {
                respelt.writeBytes("/**/ ".getBytes(US_ASCII));
            }
            respelt.write(text, token.start(), token.end() - token.start());
            reached = token.end();
        }
        return session.read(respelt.toByteArray());
    }

    private static List<Sql> statements(Sql text) {
        List<Sql> statements = new ArrayList<>();
        for (int start = 0; start < text.end(); start = statements.getLast().end() + 1) {
            Sql rest = text.slice(start, text.end());
            statements.add(rest.upTo(Splitter.firstEnd(rest)));
        }
        return statements;
    }

    private static List<Token> tokens(Sql sql) {
        Tokens tokens = sql.tokens();
        return Stream.generate(tokens::next)
                .takeWhile(token -> token.kind() != Token.Kind.END)
                .toList();
    }

    private static List<String> describe(List<Token> tokens, int offset) {
        return tokens.stream().map(token -> describe(token, offset)).toList();
    }

    private static String describe(Token token, int offset) {
        return token.kind() + " " + token.value() + " at " + (token.start() - offset);
    }
}
