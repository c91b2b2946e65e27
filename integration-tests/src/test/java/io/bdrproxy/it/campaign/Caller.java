package io.bdrproxy.it.campaign;

import io.bdrproxy.it.campaign.Operation.Effect;
import io.bdrproxy.it.campaign.Operation.Outcome;
import io.bdrproxy.it.harness.Queries;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** One client's connection. Like a pool, it keeps one that works after an error, so that sessions get to move. */
final class Caller implements AutoCloseable {
    /** Read-only, a lock wait, a deadlock, no master, refused DDL and a fence: each says that nothing was done. */
    private static final Set<Integer> DEFINITE = Set.of(1290, 1205, 1213, 1158, 8263, 8264);

    private static final AtomicLong IDS = new AtomicLong();

    interface Dial {
        Connection connect() throws SQLException;
    }

    interface Work {
        void run(Caller caller) throws SQLException;
    }

    final String site;
    private final Dial dial;
    private final Consumer<Operation> history;
    private Connection connection;
    private long id;
    private Effect effect;
    private boolean deciding;

    Caller(String site, Dial dial, Consumer<Operation> history) {
        this.site = site;
        this.dial = dial;
        this.history = history;
    }

    /** Does one operation, and records it. */
    Outcome attempt(Work work) {
        id = IDS.incrementAndGet();
        effect = new Operation.Append(0);
        deciding = false;
        long began = System.nanoTime();
        Outcome outcome = Outcome.ACKNOWLEDGED;
        String error = "";
        try {
            if (connection == null) {
                connection = dial.connect();
            }
            work.run(this);
        } catch (SQLException failure) {
            outcome = !deciding || DEFINITE.contains(failure.getErrorCode()) ? Outcome.FAILED : Outcome.UNKNOWN;
            error = failure.getErrorCode() + " " + failure.getMessage();
        }
        history.accept(new Operation(id, site, began, System.nanoTime(), outcome, effect, error));
        if (outcome != Outcome.ACKNOWLEDGED && connection != null) {
            try {
                execute("ROLLBACK");
            } catch (SQLException broken) {
                close();
            }
        }
        return outcome;
    }

    long id() {
        return id;
    }

    void execute(String... statements) throws SQLException {
        Queries.execute(connection, statements);
    }

    List<String> column(String query) throws SQLException {
        return Queries.column(connection, query);
    }

    /** Says what the operation amounts to, before the statement that makes it so. */
    void decide(Effect intended) {
        effect = intended;
        deciding = true;
    }

    void commit(Effect intended) throws SQLException {
        decide(intended);
        execute("COMMIT");
    }

    /** A statement with the operation's id for each parameter. */
    void prepared(String sql) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int parameter = 1;
                    parameter
                            <= sql.chars().filter(character -> character == '?').count();
                    parameter++) {
                statement.setLong(parameter, id);
            }
            statement.execute();
        }
    }

    @Override
    public void close() {
        try {
            if (connection != null) {
                connection.close();
            }
        } catch (SQLException broken) {
            // It is gone either way.
        }
        connection = null;
    }
}
