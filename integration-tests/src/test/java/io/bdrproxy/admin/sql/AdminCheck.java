package io.bdrproxy.admin.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.proxy.guard.AdminStatements;

/** Lets the fuzzer reach the parser of admin statements. */
public final class AdminCheck {
    private AdminCheck() {}

    public static void parsesOrRefuses(Sql statement) {
        if (statement.tokens().at("ADMIN")) {
            try {
                assertThat(AdminParser.parse(statement)).isNotNull();
            } catch (AdminStatements.Failure refusal) {
                assertThat(refusal).message().isNotBlank();
            }
        }
    }
}
