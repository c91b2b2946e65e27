package io.bdrproxy.cluster.coordinate;

import io.bdrproxy.cluster.service.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;

/**
 * How a site's proxies answer a hold. Each takes one named lock to say that it listens, and another for the round whose
 * writers it has stopped. So they write nothing, and one that dies is not waited for.
 */
public final class Listeners {
    /** Longer than a process takes between two looks at its site. After it, every proxy listens. */
    public static final Duration GATHERING = Duration.ofSeconds(2);
    /** How long they go on listening after a hold, so that the next need not wait for them. */
    public static final Duration LINGERING = Duration.ofSeconds(30);

    private static final String LISTENS = "bdr-listens-";
    private static final String ALL = "SELECT COUNT(*) FROM information_schema.processlist WHERE IS_USED_LOCK(CONCAT('"
            + LISTENS + "', id)) IS NOT NULL";

    private Listeners() {}

    static NamedLock presence(Connection connection, long connectionId) {
        return new NamedLock(connection, LISTENS + connectionId);
    }

    static NamedLock answer(Connection connection, long connectionId, Hold hold) {
        return new NamedLock(connection, answerTo(hold) + connectionId);
    }

    static int count(Connection connection) throws SQLException {
        return Queries.list(connection, ALL, row -> row.getInt(1)).getFirst();
    }

    /** Whether every proxy has done its part in the hold's round. */
    public static boolean haveAnswered(Connection connection, Hold hold) throws SQLException {
        return Queries.list(
                        connection,
                        ALL + " AND IS_USED_LOCK(CONCAT(?, id)) IS NULL",
                        row -> row.getInt(1) == 0,
                        answerTo(hold))
                .getFirst();
    }

    private static String answerTo(Hold hold) {
        return "bdr-heard-" + hold.token() + "-" + hold.round() + "-";
    }
}
