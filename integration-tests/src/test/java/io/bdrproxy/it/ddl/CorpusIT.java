package io.bdrproxy.it.ddl;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.Thorough;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class CorpusIT {
    static Stream<Arguments> kindsAndRoles() {
        return Needs.kinds().stream()
                .flatMap(kind -> Stream.of("primary", "secondary").map(role -> Arguments.of(kind, role)));
    }

    @ParameterizedTest(name = "{0}, {1}")
    @MethodSource("kindsAndRoles")
    void everySampleGetsItsClassAndRunsOrIsRefused(ServerKind kind, String role) throws SQLException {
        new Trial(Proxy.shared(kind), Fixture.shop(), role).run(Case.samples(kind));
    }

    @ParameterizedTest(name = "{0}, {1}")
    @MethodSource("kindsAndRoles")
    void everySpellingGetsItsClassAndRunsOrIsRefused(ServerKind kind, String role) throws SQLException {
        new Trial(Proxy.shared(kind), Fixture.shop(), role).run(Case.spellings(kind));
    }

    @EachKind
    @Thorough
    void everySampleAndSpellingGetsItsClassAndRunsWithTheRoleUnset(ServerKind kind) throws SQLException {
        new Trial(Proxy.shared(kind), Fixture.shop(), "unset").run(Case.samples(kind));
        new Trial(Proxy.shared(kind), Fixture.shop(), "unset").run(Case.spellings(kind));
    }

    @EachKind
    void everyRealWorldStatementIsUnderstoodAndRunsWhereItIsAllowed(ServerKind kind) throws SQLException {
        Proxy proxy = Proxy.shared(kind);
        String mySql = proxy.root().value("SELECT @@version").startsWith("8.") ? "mysql84" : "mysql9";
        List<Case> cases = Case.realWorld(kind == ServerKind.MARIADB ? "mariadb" : mySql);

        new Trial(proxy, Fixture.realWorld(), "primary").run(cases);
        new Trial(proxy, Fixture.realWorld(), "unset")
                .run(cases.stream().filter(each -> !each.allowedOn("primary")).toList());
    }
}
