package io.bdrproxy.replicator.start;

import io.bdrproxy.replicator.Stop;
import java.sql.SQLException;

/** A failure of the source's server or of the way there, and not of this site's. */
public final class SourceFailure extends SQLException {
    private static final long serialVersionUID = 1L;

    private SourceFailure(SQLException failure) {
        super(failure.getMessage(), failure.getSQLState(), failure.getErrorCode(), failure.getCause());
    }

    /** Work that uses no server but the source's. */
    @FunctionalInterface
    public interface Work<T> {
        T run() throws SQLException, Stop;
    }

    public static SourceFailure of(SQLException failure) {
        return failure instanceof SourceFailure known ? known : new SourceFailure(failure);
    }

    public static <T> T during(Work<T> work) throws SQLException, Stop {
        try {
            return work.run();
        } catch (SQLException failure) {
            throw of(failure);
        }
    }
}
