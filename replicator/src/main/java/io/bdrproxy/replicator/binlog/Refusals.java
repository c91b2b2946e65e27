package io.bdrproxy.replicator.binlog;

import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.replicator.Stop;
import java.sql.SQLException;

/** Why a server will not send its log, in words for the operator. */
final class Refusals {
    static final int NEEDS_PRIVILEGE = 1227;

    private static final int CANNOT_SEND = 1236;

    /** The cause of a Stop over transactions that are in no file any more. */
    static final class Purged extends Exception {
        private static final long serialVersionUID = 1L;
    }

    private Refusals() {}

    static Stop purged(String which) {
        return new Stop(
                "the server has purged binlog files with transactions that are still needed: " + which
                        + ". Copy the data again and give the link a new start position, and keep the binlog for longer",
                new Purged());
    }

    static Stop anonymous() {
        return new Stop("the binlog holds a transaction without a GTID. Set gtid_mode to ON, and start the link from a"
                + " position after that change");
    }

    /** Throws a Stop if asking again would not help. */
    static void explain(SQLException failure, GtidPosition after, String user) throws Stop {
        String message = String.valueOf(failure.getMessage());
        if (failure.getErrorCode() == NEEDS_PRIVILEGE) {
            throw new Stop(
                    "the account may not read the binlog. Run: GRANT REPLICATION SLAVE ON *.* TO " + user, failure);
        }
        if (failure.getErrorCode() != CANNOT_SEND) {
            return;
        }
        if (message.contains("purged")) {
            throw purged(after.isEmpty() ? "its first ones" : "some of those after " + after);
        }
        if (message.contains("anonymous")) {
            throw anonymous();
        }
        if (message.contains("GTID")) {
            throw new Stop(
                    "the server cannot send its binlog after '" + after + "': " + message
                            + ". Check the link's address and its start position",
                    failure);
        }
    }
}
