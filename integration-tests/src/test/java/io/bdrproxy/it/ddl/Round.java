package io.bdrproxy.it.ddl;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.it.wire.Packet;
import io.bdrproxy.it.wire.WireClient;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/** A fresh schema and one session through the proxy, whose statements are held to the {@link Oracle}. */
final class Round implements AutoCloseable {
    private static final String SCHEMA = "generated_a";
    private static final List<String> REMOVAL =
            List.of("DROP DATABASE IF EXISTS generated_b", "DROP DATABASE IF EXISTS generated_a");
    private static final List<String> OBJECTS = """
            CREATE DATABASE generated_a COLLATE utf8mb4_general_ci
            USE generated_a
            CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, a INT, b INT NOT NULL, s VARCHAR(20), e ENUM('x', 'é'), r DOUBLE, d DATE, \
                at TIMESTAMP NOT NULL, day INT, g INT AS (b + 1), KEY plain (s), UNIQUE KEY uq (r))
            CREATE TABLE child (id INT PRIMARY KEY, a INT, b INT, CONSTRAINT fk FOREIGN KEY (b) REFERENCES child (id), CONSTRAINT ck CHECK (id > 0))
            CREATE TABLE ranged (id INT, a INT) PARTITION BY RANGE (id) (PARTITION p0 VALUES LESS THAN (10), PARTITION p1 VALUES LESS THAN (20))
            CREATE TABLE hashed (id INT PRIMARY KEY, a INT) PARTITION BY HASH (id) PARTITIONS 2
            CREATE TABLE isam (id INT) ENGINE=MyISAM
            CREATE TABLE shadowed (id INT, a INT)
            CREATE VIEW v AS SELECT 0
            CREATE TRIGGER tr BEFORE DELETE ON child FOR EACH ROW SET @a = 1
            INSERT INTO t (a, b, s, e, r, d, at, day) VALUES (1, 3, 'ab', 'x', 0.1, '2020-01-01', '2020-01-01', 1), (2, 4, 'é', 'é', 0.2, NULL, '2021-01-01', 2)
            INSERT INTO child VALUES (1, 1, NULL), (2, 2, 1)
            INSERT INTO ranged VALUES (1, 1), (11, 2)
            INSERT INTO hashed VALUES (1, 1), (2, 2)
            INSERT INTO isam VALUES (1)
            INSERT INTO shadowed VALUES (2, 2)
            USE mysql
            SET timestamp = 1000000000, time_zone = '+05:00', sql_mode = '', lc_time_names = 'de_DE', default_week_format = 3
            """.lines().toList();

    enum Outcome {
        REFUSED,
        FAILED,
        CHANGED_NOTHING,
        CHANGED
    }

    /** How a statement reaches the server. */
    enum Way {
        QUERY,
        PREPARED,
        PREPARED_BY_NAME
    }

    record Result(Outcome outcome, List<String> objections) {}

    private final ServerKind kind;
    private final Connection direct;
    private final WireClient client;
    private Catalogue catalogue;

    Round(Proxy proxy, boolean multiStatements, String settings) throws SQLException, IOException {
        kind = proxy.database().kind();
        direct = proxy.database().root().connect();
        Queries.execute(
                direct, Stream.concat(REMOVAL.stream(), OBJECTS.stream()).toArray(String[]::new));
        if (kind == ServerKind.MYSQL) {
            Queries.execute(direct, "SET information_schema_stats_expiry = 0");
        }
        catalogue = Catalogue.read(direct, kind);
        client = WireClient.open(proxy.root().in(SCHEMA), multiStatements ? WireClient.MULTI_STATEMENTS : 0);
        client.execute(
                "CREATE TEMPORARY TABLE scratch (id INT, a INT)",
                "CREATE TEMPORARY TABLE shadowed (id INT, a INT)",
                "SET " + settings);
    }

    Result run(byte[] statement, Way way) throws SQLException, IOException {
        int code = send(statement, way).code();
        Catalogue before = catalogue;
        catalogue = Catalogue.read(direct, kind);
        boolean changed = !catalogue.equals(before);
        if (code == Trial.REFUSED) {
            return new Result(
                    Outcome.REFUSED,
                    changed
                            ? List.of("it was refused, and " + before.without(catalogue) + " became "
                                    + catalogue.without(before))
                            : List.of());
        }
        return changed
                ? new Result(Outcome.CHANGED, Oracle.objections(direct, before, catalogue))
                : new Result(code == 0 ? Outcome.CHANGED_NOTHING : Outcome.FAILED, List.of());
    }

    private Packet send(byte[] statement, Way way) throws IOException {
        byte[] command = client.query(statement);
        if (way == Way.PREPARED) {
            command[0] = WireClient.prepareCommand("")[0];
            Packet prepared = client.exchange(command).getFirst();
            return prepared.isError()
                    ? prepared
                    : client.exchange(client.execution((int) prepared.number(1, 4)))
                            .getLast();
        }
        if (way == Way.PREPARED_BY_NAME) {
            client.execute("SET @text = X'" + HexFormat.of().formatHex(statement) + "'");
            Packet prepared = client.run("PREPARE s FROM @text").getLast();
            return prepared.isError() ? prepared : client.run("EXECUTE s").getLast();
        }
        return client.exchange(command).getLast();
    }

    @Override
    public void close() throws SQLException, IOException {
        try (direct) {
            client.close();
            Queries.execute(direct, REMOVAL.toArray(String[]::new));
        }
    }
}
