package io.bdrproxy.it.ddl;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.it.harness.Driver;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Sends cases through a proxy under one role, and holds each to its label and to the role matrix. */
final class Trial {
    static final int REFUSED = 8263;

    private static final String RAN = "no error";

    private final Proxy proxy;
    private final Fixture fixture;
    private final String role;
    private final List<String> faults = new ArrayList<>();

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
        assertThat(faults).as("under the role %s", role).isEmpty();
    }

    private void explainAndRefuse(Connection direct, List<Case> group) throws SQLException {
        String setup = group.getFirst().setup();
        reset(direct, group);
        List<Object> before = fixture.state(direct);
        try (Connection explaining = connect(setup, false)) {
            for (Case each : group) {
                explain(explaining, each);
            }
        }
        try (Connection connection = connect(setup, true)) {
            for (Case each : group) {
                if (!each.allowedOn(role)) {
                    String outcome = outcome(connection, each);
                    expect(outcome.matches("(?s)" + REFUSED + " HY000 .*" + role + ".*Instead.*"), each, outcome);
                }
            }
        }
        assertThat(fixture.state(direct))
                .as("after the refusals that follow %s, with %s", setup, faults)
                .isEqualTo(before);
    }

    private void explain(Connection connection, Case each) throws SQLException {
        List<String> answer =
                Queries.rows(connection, "ADMIN EXPLAIN BDR " + each.sql()).getFirst();
        expect(
                answer.get(0).equals(each.label())
                        && answer.get(1).equals(each.allowedOn(role) ? "yes" : "no")
                        && answer.get(2).contains("does not understand") != each.understood(),
                each,
                answer.toString());
    }

    private static String outcome(Connection connection, Case each) {
        try {
            Queries.execute(connection, each.sql());
            return RAN;
        } catch (SQLException e) {
            return e.getErrorCode() + " " + e.getSQLState() + " " + e.getMessage();
        }
    }

    private void expect(boolean met, Case each, String found) {
        if (!met) {
            faults.add("%n%s, which is %s, gave: %s".formatted(each.sql(), each.label(), found));
        }
    }

    private void reallyRun(Connection direct, Case each) throws SQLException {
        reset(direct, List.of(each));
        try (Connection connection = connect(each.setup(), true)) {
            String outcome = outcome(connection, each);
            expect(outcome.equals(RAN), each, outcome);
        }
        each.cleanUp(direct);
    }

    private void reset(Connection direct, List<Case> cases) throws SQLException {
        String setup = cases.getFirst().setup();
        fixture.narrowedTo(setup + " " + cases.stream().map(Case::sql).toList()).reset(direct);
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
