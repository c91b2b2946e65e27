package io.bdrproxy.it.verify;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.Sandbox;
import io.bdrproxy.admin.sandbox.SandboxServer;
import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.admin.sandbox.ServerOptions;
import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.it.harness.Thorough;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One schema, made on servers that spell it differently. No link has started between them. */
@Thorough
class UnlikeServersIT {
    @TempDir
    Path directory;

    @Test
    void seriesOfMySqlAreEqual() throws SQLException, IOException {
        Needs.kind(ServerKind.MYSQL);
        for (String series : List.of("8.0", "9")) {
            try (SandboxServer other = start(series)) {
                compare(Database.shared(ServerKind.MYSQL).server(), other, "latin1", Definitions.OF_EVERY_KIND);
            }
        }
    }

    @Test
    void theTwoKindsAreEqualInWhatBothSpellAlike() throws SQLException, IOException {
        // A shared server may hold the _bdr of east, and so could not be west.
        try (Database west = Database.start(ServerKind.MARIADB, ServerOptions.DEFAULT)) {
            compare(
                    Database.shared(ServerKind.MYSQL).server(),
                    west.server(),
                    "utf8mb4",
                    "CREATE TABLE t (id INT PRIMARY KEY, a INT DEFAULT 1, name VARCHAR(20), x DOUBLE DEFAULT 1e20, body TEXT, KEY (name))",
                    "CREATE VIEW v AS SELECT id FROM t");
        }
    }

    private static SandboxServer start(String series) {
        String usual = System.getProperty("bdr.mysql", "8.4");
        System.setProperty("bdr.mysql", series);
        try {
            return new Sandbox(System.out::println).start(ServerKind.MYSQL, ServerOptions.DEFAULT);
        } finally {
            System.setProperty("bdr.mysql", usual);
        }
    }

    private void compare(SandboxServer east, SandboxServer west, String westsClient, String... definitions)
            throws SQLException, IOException {
        String schema = "unlike_" + UUID.randomUUID().toString().substring(0, 8);
        for (SandboxServer server : List.of(east, west)) {
            server.execute(Stream.of(
                            Stream.of(
                                    "CREATE DATABASE " + schema + " COLLATE utf8mb4_general_ci",
                                    "USE " + schema,
                                    "SET sql_mode = 'STRICT_ALL_TABLES'",
                                    "SET character_set_connection = "
                                            + (server.equals(west) ? westsClient : "utf8mb4")),
                            Stream.of(definitions),
                            Stream.of(
                                    "SET character_set_connection = utf8mb4, timestamp = 1700000000",
                                    "INSERT INTO t (id, name) VALUES (1, 'é'), (2, 'b')"))
                    .flatMap(statements -> statements)
                    .toArray(String[]::new));
        }
        Path file = Files.writeString(directory.resolve("east.yaml"), """
                site: east
                backend: {address: '%s', user: root, password: '%s'}
                links: [{site: west, address: '%s', user: root, password: '%s'}]
                """.formatted(
                        east.address(), east.rootPassword(), west.address(), west.rootPassword()));
        Command verify = Command.bdrProxy("verify", "--config", file.toString(), "--tables", schema);

        new VerifyRun(verify.run()).exits(0);

        west.execute(
                "UPDATE " + schema + ".t SET a = 2 WHERE id = 2",
                "ALTER TABLE " + schema + ".t MODIFY a BIGINT DEFAULT 1");
        assertThat(new VerifyRun(verify.run()).exits(1).lines("differs", schema))
                .map(line -> line.substring(0, 11))
                .containsExactly("t, column a", "t {\"id\": 2}");
    }
}
