package io.bdrproxy.it.ddl;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

class RedefinitionIT {
    @EachKind
    void aPrimaryRunsAModifyOnlyIfItKeepsTheStoredValues(ServerKind kind) throws SQLException {
        Proxy proxy = Proxy.shared(kind);
        for (List<String> pair : Case.rows("redefinitions.tsv")) {
            if (Case.suits(pair.get(1), kind)) {
                var table = new Fixture(
                        "pairs",
                        List.of(
                                "DROP DATABASE IF EXISTS pairs",
                                "CREATE DATABASE pairs CHARACTER SET utf8mb4",
                                "CREATE TABLE pairs.t (n INT, s VARCHAR(9), c " + pair.get(3)
                                        + ") COLLATE latin1_german1_ci"),
                        List.of());
                var modify =
                        new Case(pair.getFirst(), true, pair.get(2), "ALTER TABLE t MODIFY c " + pair.get(4), true);

                new Trial(proxy, table, "primary").run(List.of(modify));
            }
        }
    }

    @EachKind
    void whatMigrationToolsRestateTakesEffectOnAPrimary(ServerKind kind) throws SQLException {
        try (Connection connection = Proxy.shared(kind).newSchema().connect()) {
            Queries.execute(
                    connection,
                    "ADMIN SET BDR ROLE PRIMARY",
                    "CREATE TABLE t (id INT PRIMARY KEY, score INT NOT NULL DEFAULT 0, name VARCHAR(9))",
                    "ALTER TABLE t ADD visits INT NULL DEFAULT NULL",
                    "ALTER TABLE t MODIFY score INT NOT NULL DEFAULT 10",
                    "ALTER TABLE t MODIFY name VARCHAR(9) COMMENT 'shown on invoices'");

            assertThat(Queries.value(connection, "SELECT COUNT(visits) FROM t")).isEqualTo("0");
            assertThat(Queries.rows(connection, "SHOW CREATE TABLE t")
                            .getFirst()
                            .getLast())
                    .containsPattern("`score` .* NOT NULL DEFAULT '?10'?,")
                    .contains("COMMENT 'shown on invoices'");
        }
    }

    @EachKind
    void noRebuildMakesATimestampFollowTheClockUnasked(ServerKind kind) throws SQLException {
        try (Connection connection = Proxy.shared(kind).newSchema().connect()) {
            Queries.execute(
                    connection,
                    "ADMIN SET BDR ROLE PRIMARY",
                    "SET explicit_defaults_for_timestamp = 1",
                    "CREATE TABLE bare (at TIMESTAMP NOT NULL)",
                    "CREATE TABLE dated (at TIMESTAMP NOT NULL DEFAULT NOW())",
                    "SET explicit_defaults_for_timestamp = 0");

            for (String sql : List.of(
                    "ALTER TABLE bare FORCE",
                    "OPTIMIZE LOCAL TABLE dated, bare",
                    "CREATE INDEX i ON bare (at)",
                    "ALTER TABLE dated ALTER at DROP DEFAULT")) {
                assertThat((Exception) Queries.failure(connection, sql))
                        .hasMessageContaining("SET explicit_defaults_for_timestamp = 1");
            }
            Queries.execute(
                    connection,
                    "SET explicit_defaults_for_timestamp = 1",
                    "CREATE PROCEDURE rebuild() BEGIN SET explicit_defaults_for_timestamp = 0; ALTER TABLE bare FORCE; END");
            assertThat(Queries.failure(connection, "CALL rebuild()").getErrorCode())
                    .isEqualTo(8263);
            if (kind == ServerKind.MARIADB) {
                Queries.execute(
                        connection,
                        "PREPARE s FROM 'OPTIMIZE TABLE bare'",
                        "CREATE PROCEDURE tidy() OPTIMIZE TABLE bare");
                for (String sql : List.of(
                        "ALTER TABLE bare FORCE",
                        "EXECUTE s",
                        "EXECUTE IMMEDIATE 'OPTIMIZE TABLE bare'",
                        "CALL tidy()",
                        "BEGIN NOT ATOMIC OPTIMIZE TABLE bare; END")) {
                    assertThat(Queries.failure(
                                            connection, "SET STATEMENT explicit_defaults_for_timestamp = 0 FOR " + sql)
                                    .getErrorCode())
                            .as(sql)
                            .isEqualTo(8263);
                }
            }
            Queries.execute(
                    connection,
                    "SET explicit_defaults_for_timestamp = 0",
                    "ALTER TABLE bare DISABLE KEYS",
                    "ALTER TABLE dated FORCE",
                    "OPTIMIZE TABLE dated");
            assertThat(Queries.column(
                            connection, "SELECT extra FROM information_schema.columns WHERE table_schema = DATABASE()"))
                    .noneMatch(extra -> extra.contains("on update"));
        }
    }

    @EachKind
    void aRefusalTellsAUserWithNoRightToTheTableNothingAboutIt(ServerKind kind) throws SQLException {
        Proxy proxy = Proxy.shared(kind);
        Login owner = proxy.newSchema();
        owner.execute("ADMIN SET BDR ROLE PRIMARY", "CREATE TABLE t (c DECIMAL(9,2))");
        String modify = "ALTER TABLE " + owner.schema() + ".%s MODIFY c INT";

        try (Connection stranger = proxy.database().newUser().through(proxy).connect()) {
            SQLException existing = Queries.failure(stranger, modify.formatted("t"));

            assertThat(existing.getErrorCode()).isEqualTo(Trial.REFUSED);
            assertThat(Queries.failure(stranger, modify.formatted("absent")).getMessage())
                    .isEqualTo(existing.getMessage());
        }
    }
}
