package io.bdrproxy.replicator;

import static java.util.Objects.requireNonNull;

import io.bdrproxy.cluster.service.Queries;
import java.net.SocketException;
import java.sql.SQLException;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/** What a failure means for a link. */
public final class Failures {
    /** A lock's time-out, a deadlock, or a table that changed under a transaction. */
    private static final Set<Integer> CONTENTION = Set.of(1205, 1213, 1412, 1020);

    /** Shutdown, a killed statement or connection, and an idle one that the server closed. */
    private static final Set<Integer> ENDED = Set.of(1053, 1317, 1927, 4031);

    private Failures() {}

    /** Whether the same work may succeed in a moment. */
    public static boolean isContention(SQLException failure) {
        return CONTENTION.contains(failure.getErrorCode());
    }

    /** Whether the fault lies with the connection or the server, and not with the statement. */
    public static boolean isOutage(SQLException failure) {
        return failure.getErrorCode() <= 0
                || ENDED.contains(failure.getErrorCode())
                || Queries.isReadOnly(failure)
                || String.valueOf(failure.getSQLState()).startsWith("08");
    }

    public static String describe(SQLException failure) {
        return (failure.getErrorCode() > 0 ? "error " + failure.getErrorCode() + ": " : "")
                + Queries.describe(failure)
                + (failure.getCause() instanceof SocketException cause
                                && !String.valueOf(failure.getMessage()).contains(String.valueOf(cause.getMessage()))
                        ? ": " + cause.getMessage()
                        : "");
    }

    /** Throws on this thread what ended another. */
    public static void rethrow(Throwable failure) throws SQLException, Stop {
        switch (failure) {
            case SQLException sql -> throw sql;
            case Stop stop -> throw stop;
            case Error error -> throw error;
            case RuntimeException unexpected -> throw unexpected;
            default -> throw new IllegalStateException(failure);
        }
    }

    /** The result of work on another thread, or its failure. */
    public static <T> T await(Future<T> work) throws SQLException, Stop {
        try {
            return work.get();
        } catch (ExecutionException failure) {
            rethrow(requireNonNull(failure.getCause()));
            throw new AssertionError(failure);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(interrupted);
        }
    }
}
