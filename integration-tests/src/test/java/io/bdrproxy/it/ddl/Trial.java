package io.bdrproxy.it.ddl;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.it.harness.Driver;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.SoftAssertions;

/** Sends cases through a proxy under one role, and holds each to its label and to the role matrix. */
final class Trial {
    static final int REFUSED = 8263;

    /** They have no DROP ... IF EXISTS, so the fixture cannot remove them. */
    private static final Map<String, String> CLEAN_UP = Map.of(
            "CREATE TABLESPACE ts_case", "DROP TABLESPACE ts_case",
            "CREATE RESOURCE GROUP rg_case", "DROP RESOURCE GROUP rg_case");

    private final Proxy proxy;
    private final Fixture fixture;
    private final String role;
    private final SoftAssertions softly = new SoftAssertions();

    Trial(Proxy proxy, Fixture fixture, String role) {
        this.proxy = proxy;
        this.fixture = fixture;
        this.role = role;
    }

    void run(List<Case> cases) throws SQLException {
        assertThat(cases).isNotEmpty();
        proxy.root().execute(role.equals("unset") ? "ADMIN UNSET BDR ROLE" : "ADMIN SET BDR ROLE " + role);
        try (Connection direct = proxy.database().root().connect()) {
            try {
                for (List<Case> group :
                        cases.stream().collect(groupingBy(Case::setup)).values()) {
                    explainAndRefuse(direct, group);
                    for (Case allowed : group) {
                        if (allowed.allowedOn(role) && allowed.accepted()) {
                            reallyRun(direct, allowed);
                        }
                    }
                }
            } finally {
                fixture.remove(direct);
            }
        }
        softly.assertAll();
    }

    private void explainAndRefuse(Connection direct, List<Case> group) throws SQLException {
        String setup = group.getFirst().setup();
        reset(direct, setup);
        List<Object> before = fixture.state(direct);
        try (Connection explaining = connect(setup, false)) {
            for (Case each : group) {
                explain(explaining, each);
            }
        }
        try (Connection connection = connect(setup, true)) {
            for (Case each : group) {
                if (!each.allowedOn(role)) {
                    softly.assertThatThrownBy(() -> Queries.execute(connection, each.sql()), "%s", each.sql())
                            .isInstanceOfSatisfying(SQLException.class, this::isRefusal);
                }
            }
        }
        softly.assertThat(fixture.state(direct))
                .as("after the refusals that follow %s", setup)
                .isEqualTo(before);
    }

    private void isRefusal(SQLException error) {
        assertThat(error.getErrorCode()).isEqualTo(REFUSED);
        assertThat(error.getSQLState()).isEqualTo("HY000");
        assertThat(error.getMessage()).contains(role, "Instead");
    }

    private void explain(Connection connection, Case each) throws SQLException {
        List<String> answer =
                Queries.rows(connection, "ADMIN EXPLAIN BDR " + each.sql()).getFirst();
        softly.assertThat(answer.subList(0, 2))
                .as("%s: %s", each.sql(), answer.get(2))
                .containsExactly(each.label(), each.allowedOn(role) ? "yes" : "no");
        softly.assertThat(answer.get(2).contains("does not understand"))
                .as("%s: %s", each.sql(), answer.get(2))
                .isEqualTo(!each.understood());
    }

    private void reallyRun(Connection direct, Case each) throws SQLException {
        reset(direct, each.setup());
        try (Connection connection = connect(each.setup(), true)) {
            softly.assertThatCode(() -> Queries.execute(connection, each.sql()))
                    .as("%s", each.sql())
                    .doesNotThrowAnyException();
        }
        for (var leftOver : CLEAN_UP.entrySet()) {
            if (each.sql().startsWith(leftOver.getKey())) {
                Queries.execute(direct, leftOver.getValue());
            }
        }
    }

    private void reset(Connection direct, String setup) throws SQLException {
        fixture.reset(direct);
        if (isPermanent(setup)) {
            Queries.execute(direct, setup);
        }
    }

    private Connection connect(String setup, boolean multiStatements) throws SQLException {
        Connection connection =
                proxy.root().in(fixture.schema()).connect(Driver.MARIADB, "allowMultiQueries=" + multiStatements);
        Queries.execute(connection, fixture.session().toArray(String[]::new));
        if (!setup.equals(Case.NO_SETUP) && !isPermanent(setup)) {
            Queries.execute(connection, setup);
        }
        return connection;
    }

    private static boolean isPermanent(String setup) {
        return setup.matches("(CREATE|ALTER) (TABLE|SEQUENCE) .*");
    }
}
