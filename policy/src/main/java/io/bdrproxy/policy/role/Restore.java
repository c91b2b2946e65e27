package io.bdrproxy.policy.role;

import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.lex.Tokens;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The statements by which a dump of a whole server replaces its accounts and its role. They are on system schemas, so
 * no class stops them, and the restore would fail only at the first table of its own, half done.
 */
public enum Restore {
    DROPS_ROLE("dropping _bdr.site, which holds the role"),
    REPLACES_ACCOUNTS("replacing the schema mysql");

    public static final String REASON = "a restore would stop half done at its first DROP TABLE";
    public static final String ADVICE = "ADMIN UNSET BDR ROLE, and start the restore again";

    private static final String STATE = "_bdr";

    private final String clause;

    Restore(String clause) {
        this.clause = clause;
    }

    /** The default schema is asked about only for a bare {@code site}, since the answer may cost a query. */
    public static Optional<Restore> of(Sql statement, Predicate<String> isDefaultSchema) {
        if (dropsRole(statement.tokens(), isDefaultSchema)) {
            return Optional.of(DROPS_ROLE);
        }
        return replacesAccounts(statement.tokens()) ? Optional.of(REPLACES_ACCOUNTS) : Optional.empty();
    }

    public String clause() {
        return clause;
    }

    /** Why the statement must not run, or empty if it may. */
    public Optional<String> refusal(Role role) {
        return role == Role.UNSET
                ? Optional.empty()
                : Optional.of("BDR role " + role.label() + " refuses " + clause + ": " + REASON + ". Instead, " + ADVICE
                        + ".");
    }

    private static boolean replacesAccounts(Tokens tokens) {
        return (drops(tokens) || tokens.accept("CREATE")) && namesSchema(tokens, "mysql");
    }

    private static boolean dropsRole(Tokens tokens, Predicate<String> isDefaultSchema) {
        if (!drops(tokens)) {
            return false;
        }
        if (!tokens.accept("TABLE") && !tokens.accept("TABLES")) {
            return namesSchema(tokens, STATE);
        }
        tokens.accept("IF", "EXISTS");
        do {
            String first = name(tokens);
            boolean qualified = tokens.accept('.');
            if ((qualified ? name(tokens) : first).equals("site")
                    && (qualified ? first.equals(STATE) : isDefaultSchema.test(STATE))) {
                return true;
            }
        } while (tokens.accept(','));
        return false;
    }

    private static boolean drops(Tokens tokens) {
        return tokens.accept("DROP") || tokens.accept("CREATE", "OR", "REPLACE");
    }

    private static boolean namesSchema(Tokens tokens, String schema) {
        if (!tokens.accept("DATABASE") && !tokens.accept("SCHEMA")) {
            return false;
        }
        tokens.accept("IF", "EXISTS");
        tokens.accept("IF", "NOT", "EXISTS");
        return name(tokens).equals(schema);
    }

    private static String name(Tokens tokens) {
        return tokens.peek().isName() ? tokens.next().value() : "";
    }
}
