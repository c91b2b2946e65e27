package io.bdrproxy.cluster.replication;

import io.bdrproxy.cluster.election.History;
import io.bdrproxy.cluster.server.Server.Row;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * The start of a transaction at the end of a relay log, as a source leaves it that is lost while it sends. Told to stop
 * there, MySQL's parallel applier waits a minute for the rest. Killed, it rolls back at once.
 */
final class HalfTransaction {
    /** The applied position is brought up to date every 300 ms. */
    private static final Duration UNTIL_REPORTED = Duration.ofMillis(500);

    /** An applier that takes longer to read to the end can stop between two transactions. */
    private static final Duration TIME_TO_CATCH_UP = Duration.ofSeconds(2);

    private static final Duration POLL = Duration.ofMillis(10);
    private static final String AT_THE_END = "has read all relay log";

    private HalfTransaction() {}

    /** For a channel of MySQL's whose reader has stopped. No whole transaction is cut short. */
    static void abandon(Connection server, Duration limit) throws SQLException {
        long start = System.nanoTime();
        long behindAt = start;
        for (long now = start; now - start < limit.toNanos(); now = System.nanoTime()) {
            Row status = Probe.channel(server).orElse(null);
            if (status == null || !status.get("replica_sql_running").equals("Yes") || hasAppliedEveryByte(status)) {
                return;
            }
            // It reads ahead, so it may be in the half transaction while whole ones are still being applied.
            boolean atTheEnd = status.get("replica_sql_running_state").contains(AT_THE_END);
            if (!History.parse(status.get("executed_gtid_set"))
                    .holds(History.parse(status.get("retrieved_gtid_set")))) {
                if (!atTheEnd && now - start > TIME_TO_CATCH_UP.toNanos()) {
                    return;
                }
                behindAt = now;
            } else if (atTheEnd && now - behindAt > UNTIL_REPORTED.toNanos()) {
                List<Long> appliers = Sessions.systemThreads(server, AT_THE_END);
                if (appliers.size() > 1) {
                    // With other channels at work, there is no telling which is ours.
                    return;
                }
                // It must have ended before it is told to stop, or it would wait after all.
                for (long applier : appliers) {
                    Sessions.kill(server, applier);
                }
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
        throw new SQLException("it is still applying the end of its relay log");
    }

    private static boolean hasAppliedEveryByte(Row status) {
        return status.get("relay_source_log_file").equals(status.get("source_log_file"))
                && status.get("exec_source_log_pos").equals(status.get("read_source_log_pos"));
    }
}
