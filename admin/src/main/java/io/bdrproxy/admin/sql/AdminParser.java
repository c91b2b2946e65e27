package io.bdrproxy.admin.sql;

import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.lex.Token;
import io.bdrproxy.policy.lex.Tokens;
import io.bdrproxy.policy.role.Role;
import io.bdrproxy.proxy.guard.AdminStatements.Failure;

/** The grammar of admin statements. */
final class AdminParser {
    /** A client shows no more than 511 characters of an error. */
    private static final String VALID = "ADMIN SET BDR ROLE PRIMARY [FORCE], ADMIN SET BDR ROLE SECONDARY,"
            + " ADMIN UNSET BDR ROLE, ADMIN SHOW BDR {ROLE | DDL | BACKEND | SERVERS | LINKS | CONFLICTS},"
            + " ADMIN EXPLAIN BDR <statement>, ADMIN ADOPT BDR SITE, " + LinkParser.VALID;

    private AdminParser() {}

    static AdminStatement parse(Sql sql) throws Failure {
        Tokens tokens = sql.tokens();
        if (tokens.at("ADMIN", "EXPLAIN", "BDR")) {
            return explain(sql, tokens);
        }
        AdminStatement statement = fixed(tokens);
        while (tokens.peek().is(';')) {
            tokens.next();
        }
        if (tokens.peek().kind() != Token.Kind.END) {
            throw unknown();
        }
        return statement;
    }

    private static AdminStatement explain(Sql sql, Tokens tokens) throws Failure {
        // From the end of BDR, not from the next token, which may lie inside a version comment.
        Sql statement = sql.slice(tokens.peek(2).end(), sql.end());
        if (statement.tokens().atEnd()) {
            throw Failure.syntax("ADMIN EXPLAIN BDR needs a statement to explain, as in:"
                    + " ADMIN EXPLAIN BDR ALTER TABLE t ADD COLUMN c INT");
        }
        return new AdminStatement.Explain(statement);
    }

    private static AdminStatement fixed(Tokens tokens) throws Failure {
        if (tokens.accept("ADMIN", "SET", "BDR", "ROLE")) {
            Role role = role(tokens);
            return new AdminStatement.SetRole(role, role == Role.PRIMARY && tokens.accept("FORCE"));
        }
        if (tokens.accept("ADMIN", "UNSET", "BDR", "ROLE")) {
            return new AdminStatement.SetRole(Role.UNSET, false);
        }
        if (tokens.accept("ADMIN", "SHOW", "BDR", "ROLE")) {
            return new AdminStatement.ShowRole();
        }
        if (tokens.accept("ADMIN", "SHOW", "BDR", "DDL")) {
            return new AdminStatement.ShowDdl();
        }
        if (tokens.accept("ADMIN", "SHOW", "BDR", "BACKEND")) {
            return new AdminStatement.ShowBackend();
        }
        if (tokens.accept("ADMIN", "SHOW", "BDR", "SERVERS")) {
            return new AdminStatement.ShowServers();
        }
        if (tokens.accept("ADMIN", "ADOPT", "BDR", "SITE")) {
            return new AdminStatement.AdoptSite();
        }
        if (tokens.accept("ADMIN", "SHOW", "BDR", "LINKS")) {
            return new AdminStatement.ShowLinks();
        }
        if (tokens.accept("ADMIN", "SHOW", "BDR", "CONFLICTS")) {
            return new AdminStatement.ShowConflicts();
        }
        return LinkParser.parse(tokens).orElseThrow(AdminParser::unknown);
    }

    private static Role role(Tokens tokens) throws Failure {
        if (tokens.accept("PRIMARY")) {
            return Role.PRIMARY;
        }
        if (tokens.accept("SECONDARY")) {
            return Role.SECONDARY;
        }
        if (tokens.at("NONE") || tokens.at("LOCAL_ONLY")) {
            throw Failure.syntax("There is no BDR role " + tokens.peek().keyword()
                    + ". To run a site with no role, use ADMIN UNSET BDR ROLE");
        }
        throw unknown();
    }

    private static Failure unknown() {
        return Failure.syntax("bdr-proxy does not know this ADMIN statement. The valid ones are: " + VALID);
    }
}
