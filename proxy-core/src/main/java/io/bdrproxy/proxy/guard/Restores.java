package io.bdrproxy.proxy.guard;

import io.bdrproxy.cluster.site.SiteException;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.role.Restore;
import io.bdrproxy.proxy.leg.ClientError;
import java.util.Optional;
import java.util.function.Supplier;

/** Refuses a {@link Restore} under a role, and notes when one has begun with none. */
final class Restores {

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
        Restore restore =
                Restore.of(statement, schema -> schema.equals(session.schema())).orElse(null);
        if (state.restoring || restore == null) {
            return Optional.empty();
        }
        Optional<String> refusal = refusal(restore);
        if (refusal.isPresent()) {
            services.stats().ddlDecided(false);
            return Optional.of(session.error(ClientError.DDL_REFUSED.saying(refusal.get())));
        }
        session.confirmInStep();
        Reply reply = run.get();
        // The server has shown that the account could remove any role.
        state.restoring = restore == Restore.DROPS_ROLE && !reply.failed();
        return Optional.of(reply);
    }

    private Optional<String> refusal(Restore restore) {
        try {
            return restore.refusal(services.site().role());
        } catch (SiteException e) {
            return Optional.of(
                    "bdr-proxy refuses a restore while it cannot read this site's BDR role. " + e.getMessage());
        }
    }
}
