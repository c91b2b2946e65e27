package io.bdrproxy.policy.route;

import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.lex.Token;
import io.bdrproxy.policy.lex.Tokens;
import java.util.ArrayList;
import java.util.List;

/** Reads the head of one statement. */
final class RouteReader {
    private RouteReader() {}

    static Route read(Sql sql) {
        Tokens tokens = sql.tokens();
        Token first = tokens.peek();
        if (!atSetStatement(tokens)) {
            return read(tokens, sql);
        }
        if (!skipSetStatement(tokens)) {
            return new Route.Block(sql);
        }
        Token inner = tokens.peek();
        return new Route.Overriding(first.through(inner.start()), read(tokens, inner.through(sql.end())));
    }

    private static Route read(Tokens tokens, Sql sql) {
        if (atBlock(tokens)) {
            return new Route.Block(sql);
        }
        if (tokens.at("ADMIN")) {
            return new Route.Admin(sql);
        }
        if (tokens.accept("CALL")) {
            return new Route.Call(name(tokens), tokens.peek().through(sql.end()));
        }
        if (atPrepare(tokens)) {
            tokens.next();
            String name = tokens.next().value();
            tokens.next();
            return new Route.Prepare(name, Source.read(tokens));
        }
        if (atExecute(tokens)) {
            tokens.next();
            return withValues(new Route.Execute(tokens.next().value()), tokens, sql);
        }
        if (tokens.accept("EXECUTE", "IMMEDIATE")) {
            return withValues(new Route.ExecuteImmediate(Source.read(tokens)), tokens, sql);
        }
        if (tokens.accept("DEALLOCATE", "PREPARE") || tokens.accept("DROP", "PREPARE")) {
            return new Route.Deallocate(tokens.next().value());
        }
        if (storedProgramKind(tokens).equals("EVENT")) {
            tokens.accept("IF", "NOT", "EXISTS");
            List<String> name = name(tokens);
            if (skipPast(tokens, "DO")) {
                return new Route.Event(sql, name, tokens.peek().through(sql.end()));
            }
        }
        return new Route.Direct(sql);
    }

    private static Route withValues(Route execute, Tokens tokens, Sql sql) {
        return tokens.accept("USING") ? new Route.Using(execute, tokens.peek().through(sql.end())) : execute;
    }

    static boolean atPrepare(Tokens tokens) {
        return tokens.at("PREPARE") && tokens.peek(1).isName() && tokens.peek(2).is("FROM");
    }

    static boolean atExecute(Tokens tokens) {
        return tokens.at("EXECUTE")
                && tokens.peek(1).isName()
                && (ends(tokens.peek(2)) || tokens.peek(2).is("USING"));
    }

    /** A server takes a zero byte for the end of the text where nothing follows it. */
    static boolean ends(Token token) {
        return token.kind() == Token.Kind.END || token.is(';') || token.is('\0');
    }

    /** Whether one of MariaDB's compound statements starts here. */
    static boolean atBlock(Tokens tokens) {
        Token first = tokens.peek();
        return first.source().dialect().server().mariaDb()
                && switch (first.keyword()) {
                    case "IF", "CASE", "LOOP", "WHILE", "REPEAT", "FOR", "DECLARE" -> true;
                    case "BEGIN" -> !ends(tokens.peek(1)) && !(tokens.peek(1).is("WORK") && ends(tokens.peek(2)));
                    default -> first.is('<');
                };
    }

    static boolean atSetStatement(Tokens tokens) {
        return tokens.at("SET", "STATEMENT")
                && tokens.peek().source().dialect().server().mariaDb();
    }

    /** Moves to the statement that SET STATEMENT wraps. False if there is none. */
    static boolean skipSetStatement(Tokens tokens) {
        boolean found = true;
        while (found && atSetStatement(tokens)) {
            found = skipPast(tokens, "FOR");
        }
        return found;
    }

    /** Takes the head of a CREATE or ALTER, and says if it defines a PROCEDURE, FUNCTION, TRIGGER, EVENT or PACKAGE. */
    static String storedProgramKind(Tokens tokens) {
        if (!tokens.accept("CREATE") && !tokens.accept("ALTER")) {
            return "";
        }
        tokens.accept("OR", "REPLACE");
        if (tokens.accept("DEFINER")) {
            tokens.accept('=');
            tokens.next();
            if (tokens.accept('(')) {
                tokens.accept(')');
            } else if (tokens.accept('@')) {
                // A bare host such as 10.0.0.1 is several tokens with no space between them.
                Token host = tokens.next();
                while (tokens.peek().start() == host.end() && !tokens.atEnd() && !isQuoted(host)) {
                    host = tokens.next();
                }
            }
        }
        tokens.accept("AGGREGATE");
        String kind = tokens.next().keyword();
        return switch (kind) {
            case "PROCEDURE", "FUNCTION", "TRIGGER", "EVENT", "PACKAGE" -> kind;
            default -> "";
        };
    }

    private static boolean isQuoted(Token token) {
        return token.kind() == Token.Kind.STRING || token.kind() == Token.Kind.QUOTED_NAME;
    }

    /** Takes tokens up to and with this keyword, outside brackets and names. False if the statement ends first. */
    static boolean skipPast(Tokens tokens, String keyword) {
        int depth = 0;
        for (boolean inName = false; !tokens.atEnd(); ) {
            Token token = tokens.next();
            if (token.is(keyword) && depth == 0 && !inName) {
                return true;
            }
            depth += token.is('(') ? 1 : token.is(')') ? -1 : 0;
            inName = continuesName(token);
        }
        return false;
    }

    /** Whether the word after this token is a name even if it is spelt like a keyword. */
    static boolean continuesName(Token token) {
        return token.is('.') || token.is('@');
    }

    /** A dotted name. */
    static List<String> name(Tokens tokens) {
        List<String> parts = new ArrayList<>();
        tokens.accept('.');
        while (tokens.peek().isName()) {
            parts.add(tokens.next().value());
            if (!tokens.accept('.')) {
                break;
            }
        }
        return parts;
    }
}
