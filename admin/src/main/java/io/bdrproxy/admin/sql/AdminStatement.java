package io.bdrproxy.admin.sql;

import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.role.Role;

/** What an admin statement asks for. */
sealed interface AdminStatement {
    /** With {@code force}, it goes on although another site is the primary. */
    record SetRole(Role role, boolean force) implements AdminStatement {}

    record ShowRole() implements AdminStatement {}

    record ShowDdl() implements AdminStatement {}

    record ShowBackend() implements AdminStatement {}

    record ShowServers() implements AdminStatement {}

    record ShowLinks() implements AdminStatement {}

    record ShowConflicts() implements AdminStatement {}

    record AdoptSite() implements AdminStatement {}

    record Explain(Sql statement) implements AdminStatement {}

    /** An order to a link, or to the site as one of several. */
    sealed interface LinkStatement extends AdminStatement {
        record Pause(String source) implements LinkStatement {}

        record Resume(String source) implements LinkStatement {}

        record Skip(String source) implements LinkStatement {}

        record Replace(String source, String sql) implements LinkStatement {}

        record Start(String source, GtidPosition position) implements LinkStatement {}

        record RemoveSite(String source, boolean force) implements LinkStatement {}

        record DrainSite() implements LinkStatement {}

        record ResumeSite() implements LinkStatement {}
    }
}
