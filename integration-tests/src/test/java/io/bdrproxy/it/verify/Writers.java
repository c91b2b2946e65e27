package io.bdrproxy.it.verify;

import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/** Clients that each repeat some statements until they are closed. */
final class Writers implements AutoCloseable {
    private static final int DEADLOCK = 1213;

    private final List<CompletableFuture<Void>> clients = new ArrayList<>();
    private final AtomicLong rounds = new AtomicLong();
    private volatile boolean closed;

    /** Each {@code #} stands for the number of the round. */
    Writers add(Login login, String... statements) {
        clients.add(CompletableFuture.runAsync(
                () -> {
                    try (Connection connection = login.connect()) {
                        for (int round = 1; !closed; round++) {
                            for (String statement : statements) {
                                execute(connection, statement.replace("#", "" + round));
                            }
                            rounds.incrementAndGet();
                            Queries.execute(connection, "DO SLEEP(0.002)");
                        }
                    } catch (SQLException failure) {
                        throw new IllegalStateException(failure);
                    }
                },
                Thread::startVirtualThread));
        return this;
    }

    private static void execute(Connection connection, String statement) throws SQLException {
        try {
            Queries.execute(connection, statement);
        } catch (SQLException failure) {
            if (failure.getErrorCode() != DEADLOCK) {
                throw failure;
            }
        }
    }

    long rounds() {
        return rounds.get();
    }

    @Override
    public void close() {
        closed = true;
        clients.forEach(CompletableFuture::join);
    }
}
