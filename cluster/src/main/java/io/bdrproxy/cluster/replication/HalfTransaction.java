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
            if (!History.parse(status.get("executed_gtid_set"))
                    .holds(History.parse(status.get("retrieved_gtid_set")))) {
                if (now - start > TIME_TO_CATCH_UP.toNanos()) {
                    // It is far from the end, and can stop between two transactions.
                    return;
                }
                behindAt = now;
            } else if (now - behindAt > UNTIL_REPORTED.toNanos()
                    && status.get("replica_sql_running_state").contains(AT_THE_END)) {
                List<Long> appliers = Sessions.systemThreads(server, AT_THE_END);
                // With other channels at work, there is no telling which is ours.
                if (appliers.size() == 1) {
                    Sessions.kill(server, appliers.getFirst());
                }
                return;
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
    }

    private static boolean hasAppliedEveryByte(Row status) {
        return status.get("relay_source_log_file").equals(status.get("source_log_file"))
                && status.get("exec_source_log_pos").equals(status.get("read_source_log_pos"));
    }
}
