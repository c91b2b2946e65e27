package io.bdrproxy.it.clients;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Driver;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Queries;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import javax.sql.DataSource;

/** Both JDBC drivers under HikariCP, with more workers than connections. */
class PooledJdbcIT {
    private static final int WORKERS = 8;
    private static final int ROUNDS = 10;

    @EachKind
    void aPooledApplicationRunsOnAPrimary(ServerKind kind) throws Exception {
        for (Driver driver : Driver.values()) {
            exercise(Fixtures.primary(kind), driver, driver.tls(false), "useServerPrepStmts=false");
            exercise(
                    Fixtures.primary(kind),
                    driver,
                    driver.tls(true),
                    "useServerPrepStmts=true",
                    "cachePrepStmts=true",
                    "rewriteBatchedStatements=true");
        }
    }

    private static void exercise(Login login, Driver driver, String... options) throws Exception {
        login.execute("CREATE TABLE items (id INT PRIMARY KEY AUTO_INCREMENT, name VARCHAR(40)) CHARSET utf8mb4");
        try (var pool = new HikariDataSource();
                ExecutorService workers = Executors.newFixedThreadPool(WORKERS)) {
            pool.setJdbcUrl(login.url(driver, options));
            pool.setUsername(login.user());
            pool.setPassword(login.password());
            pool.setMaximumPoolSize(3);
            pool.setAutoCommit(false);
            Callable<Void> transaction = () -> transact(pool);
            for (Future<Void> done : workers.invokeAll(Collections.nCopies(WORKERS * ROUNDS, transaction))) {
                done.get();
            }
        }
        assertThat(login.rows("SELECT name, COUNT(*) FROM items GROUP BY name"))
                .containsExactly(List.of("Zoë 🛒", String.valueOf(WORKERS * ROUNDS * 2)));
    }

    /** Keeps two rows, and meets a refusal halfway that must neither commit nor end the transaction. */
    private static Void transact(DataSource pool) throws SQLException {
        try (Connection connection = pool.getConnection();
                PreparedStatement insert = connection.prepareStatement(
                        "INSERT INTO items (name) VALUES (?)", Statement.RETURN_GENERATED_KEYS)) {
            insert.setString(1, "rolled back");
            insert.executeUpdate();
            assertThat(Queries.failure(connection, "TRUNCATE items").getErrorCode())
                    .isEqualTo(Fixtures.REFUSED);
            connection.rollback();

            insert.setString(1, "Zoë 🛒");
            insert.addBatch();
            insert.setString(1, "Zoë 🛒");
            insert.addBatch();
            insert.executeBatch();
            try (ResultSet keys = insert.getGeneratedKeys()) {
                assertThat(Queries.rows(keys)).hasSize(2).doesNotHaveDuplicates();
            }
            connection.commit();
            assertThat(connection.isValid(30)).isTrue();
        }
        return null;
    }
}
