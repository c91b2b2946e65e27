package io.bdrproxy.cluster.topology;

import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.cluster.gtid.MariaDbHistory;
import java.util.Optional;

/** The transactions that a server holds, by their GTIDs. */
sealed interface Position {
    /** Those that the other server lacks, in the servers' own notation; empty if the two cannot be compared. */
    default Optional<String> lackedBy(Position other) {
        if (this instanceof MySql(GtidPosition wanted) && other instanceof MySql(GtidPosition held)) {
            return Optional.of(wanted.without(held).toString());
        }
        if (this instanceof MariaDb(MariaDbHistory wanted) && other instanceof MariaDb(MariaDbHistory held)) {
            return Optional.of(wanted.lackedBy(held));
        }
        return Optional.empty();
    }

    /** The server keeps no GTIDs. */
    record Unknown() implements Position {}

    record MySql(GtidPosition executed) implements Position {
        static MySql parse(String executed) {
            return new MySql(GtidPosition.parse(executed));
        }
    }

    record MariaDb(MariaDbHistory history) implements Position {
        static MariaDb parse(String logged, String applied) {
            return new MariaDb(MariaDbHistory.parse(logged, applied));
        }
    }
}
