package io.bdrproxy.it.coordinate;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshSite;
import io.bdrproxy.it.harness.Queries;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;

/** One of each kind of change that can be coordinated, on tables that clients write meanwhile. */
final class Changes {
    static final List<String> ORDERS = List.of(
            "ALTER TABLE orders DROP COLUMN legacy",
            "ALTER TABLE orders RENAME COLUMN note TO remark",
            "ALTER TABLE orders MODIFY token BIGINT NOT NULL, MODIFY id BIGINT NOT NULL AUTO_INCREMENT",
            "CREATE UNIQUE INDEX by_token ON orders (token)",
            "ALTER TABLE orders ADD CONSTRAINT positive CHECK (token > 0)",
            "ALTER TABLE orders ADD CONSTRAINT buyer FOREIGN KEY (customer) REFERENCES customers (id) ON DELETE CASCADE",
            "ALTER TABLE orders CONVERT TO CHARACTER SET cp1250",
            "ALTER TABLE events ADD PRIMARY KEY (token)",
            "ALTER TABLE events PARTITION BY HASH (token) PARTITIONS 3",
            "ALTER TABLE events TRUNCATE PARTITION p1",
            "TRUNCATE TABLE events",
            "RENAME TABLE events TO old_events, spare TO events",
            "CREATE TABLE copied SELECT token, UUID() AS random FROM events",
            "DROP TABLE old_events");

    private Changes() {}

    static Shop shop(Mesh mesh) throws SQLException {
        return Shop.of(
                mesh,
                "CREATE TABLE customers (id INT PRIMARY KEY)",
                "CREATE TABLE orders (id INT AUTO_INCREMENT PRIMARY KEY, customer INT DEFAULT 1, token INT, note VARCHAR(20) DEFAULT 'é', legacy INT DEFAULT 7)",
                "CREATE TABLE events (token BIGINT NOT NULL)",
                "CREATE TABLE spare (token BIGINT NOT NULL)",
                "CREATE TABLE audit (id INT AUTO_INCREMENT PRIMARY KEY, token BIGINT)",
                "INSERT INTO customers VALUES (1)");
    }

    /** Single statements, transactions over several tables, and statements that were prepared long before. */
    static Load load(Shop shop) {
        var load = new Load();
        for (MeshSite site : shop.mesh().sites()) {
            load.start(
                    shop.at(site),
                    Load.of(
                            "BEGIN",
                            "INSERT INTO audit (token) VALUES (#)",
                            "INSERT INTO orders (token) VALUES (#)",
                            "INSERT INTO events VALUES (#)",
                            "COMMIT"));
            if (!site.equals(shop.mesh().east())) {
                load.start(
                        shop.at(site),
                        Load.of(
                                "INSERT INTO orders (token) VALUES (#)",
                                "UPDATE orders SET customer = NULL WHERE id = LAST_INSERT_ID()"));
                load.start(
                        shop.at(site),
                        (connection, number) -> {
                            try (PreparedStatement insert =
                                    connection.prepareStatement("INSERT INTO events VALUES (?)")) {
                                insert.setLong(1, number);
                                insert.executeUpdate();
                            }
                        },
                        "useServerPrepStmts=true");
            }
        }
        return load;
    }

    /** Each must be at every site, with no fence left, by the time that it returns. */
    static void run(Shop shop, Load load, List<String> statements) throws SQLException {
        try (Connection primary = shop.coordinating()) {
            for (String statement : statements) {
                load.awaitMore(shop.mesh());
                List<String> before = shop.definitions(shop.mesh().east());
                Queries.execute(primary, statement);
                assertThat(shop.definitions(shop.mesh().east()).equals(before))
                        .as(statement)
                        .isEqualTo(statement.contains("TRUNCATE"));
                shop.assertSameDefinitions();
            }
        }
        load.awaitMore(shop.mesh());
    }
}
