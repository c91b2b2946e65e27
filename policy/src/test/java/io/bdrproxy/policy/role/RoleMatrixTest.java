package io.bdrproxy.policy.role;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.policy.ddl.DdlClass;
import io.bdrproxy.policy.ddl.Verdict;
import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RoleMatrixTest {
    @ParameterizedTest
    @CsvSource({
        "PRIMARY, true, '[NON_REPLICABLE]'",
        "PRIMARY, false, '[REPLICABLE, NON_REPLICABLE]'",
        "SECONDARY, true, '[REPLICABLE, NON_REPLICABLE]'",
        "SECONDARY, false, '[REPLICABLE, NON_REPLICABLE]'",
        "UNSET, true, '[]'",
        "UNSET, false, '[]'"
    })
    void eachRoleRefusesItsClasses(Role role, boolean logged, String refused) {
        assertThat(Arrays.stream(DdlClass.values())
                        .filter(kind -> RoleMatrix.refusal(role, new Verdict(kind, "", "", ""), logged)
                                .isPresent())
                        .toList())
                .hasToString(refused);
    }
}
