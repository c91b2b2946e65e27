package io.bdrproxy.cluster.service;

import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The connection on which one server is looked at again and again, by one thread at a time. */
public final class KeptConnection implements AutoCloseable {
    /** Opens a connection. */
    @FunctionalInterface
    public interface Dial {
        Connection open() throws SQLException;
    }

    /** Reads what the server has to say. */
    @FunctionalInterface
    public interface Look<T> {
        T at(Connection server) throws SQLException;
    }

    private final Dial dial;
    private @Nullable Connection connection;
    private @Nullable WatchConnection lent;

    public KeptConnection(Dial dial) {
        this.dial = dial;
    }

    /** Fences and failover tools cut connections, so a kept one that fails, other than by silence, is dialled anew. */
    public <T> T look(Look<T> look) throws SQLException {
        if (connection == null && lent != null) {
            connection = lent.take();
        }
        boolean reused = connection != null;
        try {
            if (connection == null) {
                // The new one may lead to another address.
                close();
                connection = dial.open();
            }
            return look.at(connection);
        } catch (RuntimeException fault) {
            close();
            throw fault;
        } catch (SQLException failure) {
            close();
            if (reused && !Queries.isCausedBy(failure, SocketTimeoutException.class)) {
                return look(look);
            }
            throw failure;
        }
    }

    /** The one on which the last look was made, unless that failed or it is lent. */
    public @Nullable Connection present() {
        return connection;
    }

    /** Until the next look, the site's routine work may use the connection, so that an idle process holds only one. */
    public void lend(Supplier<ServiceLogin> borrower) {
        if (connection != null) {
            if (lent == null) {
                lent = borrower.get().newWatchConnection();
            }
            lent.keep(connection);
            connection = null;
        }
    }

    /** The next look dials again. */
    @Override
    public void close() {
        WatchConnection.discard(connection);
        connection = null;
        if (lent != null) {
            lent.close();
            lent = null;
        }
    }
}
