package io.bdrproxy.cluster.routine;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.bdrproxy.cluster.service.Grants;
import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.policy.route.Routines;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Asks the server each time, since anyone may have replaced a routine. Only while the service account cannot connect
 * does it answer with what it saw last, so that an application's calls keep flowing.
 */
public final class ServerRoutines implements Routines {
    private static final Set<Integer> NO_SUCH_ROUTINE = Set.of(1305, 1049, 1102, 1458, 1059);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMillis(100);
    private static final int REMEMBERED_CHARACTERS = 8_000_000;

    private final DataSource service;
    private final Cache<String, Optional<Definition>> lastSeen = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(REMEMBERED_CHARACTERS)
            .<String, Optional<Definition>>weigher((query, found) -> query.length()
                    + found.map(definition -> definition.text().length()).orElse(0))
            .build();

    /** Why the service account cannot connect, while it cannot. */
    private final AtomicReference<@Nullable SQLException> outage = new AtomicReference<>();

    public ServerRoutines(DataSource service) {
        this.service = service;
    }

    @Override
    public Optional<Definition> procedure(ObjectName name) {
        return find("SHOW CREATE PROCEDURE " + name.quoted(), false);
    }

    @Override
    public Optional<Definition> packageBody(ObjectName name) {
        return find("SHOW CREATE PACKAGE BODY " + name.quoted(), true);
    }

    private Optional<Definition> find(String query, boolean oracleMode) {
        try (Connection connection = connect()) {
            Optional<Definition> found = oracleMode ? showInOracleMode(connection, query) : show(connection, query);
            lastSeen.put(query, found);
            return found;
        } catch (SQLException e) {
            return remembered(query, e);
        }
    }

    /** The pool takes seconds to give up. After it has once, one thread waits for it and the calls do not. */
    private Connection connect() throws SQLException {
        SQLException lasting = outage.get();
        if (lasting != null) {
            throw lasting;
        }
        try {
            return service.getConnection();
        } catch (SQLException e) {
            if (outage.compareAndSet(null, e)) {
                Thread.startVirtualThread(this::awaitService);
            }
            throw e;
        }
    }

    private void awaitService() {
        while (true) {
            try {
                service.getConnection().close();
                outage.set(null);
                return;
            } catch (SQLException e) {
                outage.set(e);
                LockSupport.parkNanos(PAUSE_AFTER_FAILURE.toNanos());
            }
        }
    }

    private Optional<Definition> remembered(String query, SQLException cause) {
        return Optional.ofNullable(lastSeen.getIfPresent(query))
                .orElseThrow(() -> new UnreadableException(Queries.describe(cause)));
    }

    /** MariaDB before 11.4 knows the word PACKAGE only in this mode. */
    private static Optional<Definition> showInOracleMode(Connection connection, String query) throws SQLException {
        Queries.update(connection, "SET @bdr_sql_mode = @@sql_mode, sql_mode = 'ORACLE'");
        try {
            return show(connection, query);
        } finally {
            Queries.update(connection, "SET sql_mode = @bdr_sql_mode");
        }
    }

    /** SHOW CREATE keeps a body's escapes, which MySQL's information_schema drops. */
    private static Optional<Definition> show(Connection connection, String query) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            try (ResultSet row = statement.executeQuery(query)) {
                String text = row.next() ? row.getString(3) : null;
                if (text != null) {
                    return Optional.of(new Definition(text, row.getString(2)));
                }
            }
        } catch (SQLException e) {
            if (!NO_SUCH_ROUTINE.contains(e.getErrorCode())) {
                throw e;
            }
            // A routine that the account may not see does not exist either.
            if (Grants.parse(Queries.list(connection, "SHOW GRANTS", row -> row.getString(1)))
                    .hasGlobal("SELECT")) {
                return Optional.empty();
            }
        }
        throw new UnreadableException("the service account lacks SELECT ON *.*");
    }
}
