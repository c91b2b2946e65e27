package io.bdrproxy.admin.sql;

import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.role.Role;

/** What an admin statement asks for. */
sealed interface AdminStatement {
    record SetRole(Role role) implements AdminStatement {}

    record ShowRole() implements AdminStatement {}

    record ShowDdl() implements AdminStatement {}

    record ShowBackend() implements AdminStatement {}

    record AdoptSite() implements AdminStatement {}

    record Explain(Sql statement) implements AdminStatement {}
}
