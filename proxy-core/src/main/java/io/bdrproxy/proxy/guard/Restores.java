package io.bdrproxy.proxy.guard;

import io.bdrproxy.cluster.site.SiteException;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.lex.Tokens;
import io.bdrproxy.policy.role.Role;
import io.bdrproxy.proxy.leg.ClientError;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The statements by which a dump of a whole server replaces its accounts and its role. They are on system schemas, so
 * no class stops them, and the restore would fail only at the first table of its own, half done.
 */
final class Restores {
    private static final String STATE = "_bdr";

    private final GuardServices services;
    private final GuardState state;
    private final SessionProbe session;

    Restores(GuardServices services, GuardState state, SessionProbe session) {
        this.services = services;
        this.state = state;
        this.session = session;
    }

    /** Returns nothing if the statement is not one of them. */
    Optional<Reply> take(Sql statement, Supplier<Reply> run) {
        boolean dropsRole = dropsRole(statement.tokens());
        if (state.restoring || !(dropsRole || replacesAccounts(statement.tokens()))) {
            return Optional.empty();
        }
        Optional<String> refusal =
                refusal(dropsRole ? "dropping _bdr.site, which holds it" : "replacing the schema mysql");
        if (refusal.isPresent()) {
            services.stats().ddlDecided(false);
            return Optional.of(session.error(ClientError.DDL_REFUSED.saying(refusal.get())));
        }
        session.confirmInStep();
        Reply reply = run.get();
        // The server has shown that the account could remove any role.
        state.restoring = dropsRole && !reply.failed();
        return Optional.of(reply);
    }

    private Optional<String> refusal(String what) {
        try {
            Role role = services.site().role();
            return role == Role.UNSET
                    ? Optional.empty()
                    : Optional.of(
                            "BDR role " + role.label() + " refuses " + what + ": a restore would stop half done at"
                                    + " its first DROP TABLE. Instead, ADMIN UNSET BDR ROLE, and start the restore again.");
        } catch (SiteException e) {
            return Optional.of(
                    "bdr-proxy refuses a restore while it cannot read this site's BDR role. " + e.getMessage());
        }
    }

    private static boolean replacesAccounts(Tokens tokens) {
        return (tokens.accept("CREATE") || tokens.accept("DROP")) && namesSchema(tokens, "mysql");
    }

    private boolean dropsRole(Tokens tokens) {
        if (!tokens.accept("DROP") && !tokens.accept("CREATE", "OR", "REPLACE")) {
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
                    && STATE.equals(qualified ? first : session.schema())) {
                return true;
            }
        } while (tokens.accept(','));
        return false;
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
