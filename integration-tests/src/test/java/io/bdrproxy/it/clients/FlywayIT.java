package io.bdrproxy.it.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Driver;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Queries;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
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

    /** Flyway would record the refused DDL as a failed migration, and then fail its validation at every site. */
    @EachKind
    void aMigrationAtASecondaryLeavesNoFailureInTheHistory(ServerKind kind) throws SQLException {
        Login login = Fixtures.primary(kind);
        Driver driver = kind == ServerKind.MYSQL ? Driver.MYSQL : Driver.MARIADB;
        Flyway.configure()
                .configuration(flyway(login, driver, SAFE).getConfiguration())
                .target("1")
                .load()
                .migrate();
        login.execute(
                "CREATE TABLE DATABASECHANGELOG (id INT)",
                "CREATE TABLE DATABASECHANGELOGLOCK (id INT)",
                "ADMIN SET BDR ROLE SECONDARY");

        assertThatExceptionOfType(FlywayException.class)
                .isThrownBy(flyway(login, driver, SAFE)::migrate)
                .withMessageContainingAll("8263", "at the primary site");
        assertThat(login.value("SELECT COUNT(*) FROM flyway_schema_history")).isEqualTo("1");

        try (Connection connection = login.connect(driver, "useServerPrepStmts=true", "allowMultiQueries=true");
                PreparedStatement prepared = connection.prepareStatement("INSERT INTO DATABASECHANGELOG VALUES (?)")) {
            connection.setAutoCommit(false);
            Queries.execute(
                    connection,
                    "INSERT INTO DATABASECHANGELOGLOCK VALUES (1)",
                    "PREPARE s FROM 'DELETE FROM DATABASECHANGELOG'");
            for (String write : List.of("UPDATE flyway_schema_history SET success = 0", "EXECUTE s")) {
                assertThat(Queries.failure(connection, write).getErrorCode())
                        .as(write)
                        .isEqualTo(8263);
            }
            prepared.setInt(1, 7);
            assertThatExceptionOfType(SQLException.class)
                    .isThrownBy(prepared::execute)
                    .withMessageContaining("migrate at the primary site");
            assertThat(Queries.failure(connection, "DO 1; DELETE FROM DATABASECHANGELOG")
                            .getErrorCode())
                    .isEqualTo(8263);
            login.execute("ADMIN SET BDR ROLE PRIMARY");
            assertThat(prepared.executeUpdate()).isOne();
            connection.commit();
        }
        assertThat(login.rows("SELECT * FROM DATABASECHANGELOG, DATABASECHANGELOGLOCK"))
                .containsExactly(List.of("7", "1"));
        assertThat(flyway(login, driver, SAFE).migrate().migrationsExecuted).isOne();
    }

    private static Flyway flyway(Login login, Driver driver, String... locations) {
        return Flyway.configure()
                .dataSource(login.url(driver), login.user(), login.password())
                .locations(locations)
                .load();
    }
}
