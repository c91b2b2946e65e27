package io.bdrproxy.it.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Driver;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import java.sql.SQLException;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;

class FlywayIT {
    private static final String SAFE = "io/bdrproxy/it/clients/migrations";
    private static final String UNSAFE = "io/bdrproxy/it/clients/unsafe";

    @EachKind
    void aPrimaryRunsSafeMigrationsAndStopsAtAnUnsafeOne(ServerKind kind) throws SQLException {
        Login login = Fixtures.primary(kind);
        Driver driver = kind == ServerKind.MYSQL ? Driver.MYSQL : Driver.MARIADB;

        assertThat(flyway(login, driver, SAFE).migrate().migrationsExecuted).isEqualTo(2);
        assertThat(login.value("CALL visit(1)")).isEqualTo("1");

        login.execute("ADMIN SET BDR ROLE SECONDARY");
        assertThat(flyway(login, driver, SAFE).migrate().migrationsExecuted).isZero();

        login.execute("ADMIN SET BDR ROLE PRIMARY");
        Flyway unsafe = flyway(login, driver, SAFE, UNSAFE);
        assertThatExceptionOfType(FlywayException.class)
                .isThrownBy(unsafe::migrate)
                .withMessageContainingAll("8263", "Instead");
        assertThat(login.rows("SHOW COLUMNS FROM customers LIKE 'note'")).hasSize(1);

        login.execute("ADMIN UNSET BDR ROLE");
        unsafe.repair();
        assertThat(unsafe.migrate().migrationsExecuted).isEqualTo(1);
    }

    private static Flyway flyway(Login login, Driver driver, String... locations) {
        return Flyway.configure()
                .dataSource(login.url(driver), login.user(), login.password())
                .locations(locations)
                .load();
    }
}
