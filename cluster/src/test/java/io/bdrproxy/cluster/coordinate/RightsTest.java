package io.bdrproxy.cluster.coordinate;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.policy.ddl.Footprint;
import io.bdrproxy.policy.ddl.ObjectName;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RightsTest {
    private static final Rights RIGHTS = new Rights(List.of(
            "GRANT INDEX ON *.* TO `app`@`%`",
            "REVOKE INDEX ON `vault`.* FROM `app`@`%`",
            "GRANT ALL PRIVILEGES ON `tenant\\_%`.* TO `app`@`%`",
            "GRANT SELECT (`a`, `drop`), ALTER, REFERENCES (`id`) ON `shop`.`t` TO `app`@`%`",
            "GRANT `deployer`@`%` TO `app`@`%`"));

    @ParameterizedTest
    @CsvSource({
        "true, INDEX, shop, u",
        "false, INDEX, vault, u",
        "true, DROP, tenant_1, ''",
        "false, DROP, tenantx1, ''",
        "true, ALTER, shop, t",
        "true, REFERENCES, shop, t",
        "false, DROP, shop, t",
        "false, ALTER, shop, u",
        "false, ALTER, shop, ''"
    })
    void grantsCountAtEveryLevel(boolean has, String privilege, String schema, String table) {
        assertThat(RIGHTS.mayHave(new Footprint.Right(privilege, new ObjectName(schema, table))))
                .isEqualTo(has);
    }
}
