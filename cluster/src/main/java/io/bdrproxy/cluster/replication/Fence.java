package io.bdrproxy.cluster.replication;

import io.bdrproxy.cluster.service.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes a server read-only without telling any client OK for a commit that no replica has. */
final class Fence {
    private static final Logger LOG = LoggerFactory.getLogger(Fence.class);

    /** Time for the statements that are running to end by themselves. */
    private static final Duration PATIENCE = Duration.ofMillis(500);

    private static final Duration ROUND = Duration.ofMillis(50);
    /** A large statement that has been killed must first roll back. */
    private static final Duration LONGEST = Duration.ofHours(1);

    private Fence() {}

    /** In a planned handover nothing should be in the way, so it first tries without the time for another login. */
    static void close(Probe probe, boolean planned) throws SQLException {
        Connection server = probe.connection();
        Flavor flavor = Flavor.of(server);
        if (!planned || !closesAtOnce(server, flavor)) {
            force(probe, server, flavor);
        }
    }

    private static boolean closesAtOnce(Connection server, Flavor flavor) throws SQLException {
        Queries.update(server, "SET SESSION lock_wait_timeout = 1");
        try {
            Queries.update(server, flavor.readOnly());
            return true;
        } catch (SQLException failure) {
            if (!Queries.isLockWaitTimeout(failure)) {
                throw failure;
            }
            return false;
        }
    }

    private static void force(Probe probe, Connection server, Flavor flavor) throws SQLException {
        // The statement blocks behind waiting commits. Meanwhile new writes queue behind it.
        Connection blocked = probe.another(LONGEST);
        try {
            long id = Sessions.id(blocked);
            Queries.update(blocked, "SET SESSION lock_wait_timeout = " + LONGEST.toSeconds());
            var setting = new FutureTask<>(() -> Queries.update(blocked, flavor.readOnly()));
            Thread.startVirtualThread(setting);
            for (Duration wait = PATIENCE; !ended(setting, wait); wait = ROUND) {
                if (Sessions.waitsForLock(server, id)) {
                    clear(server, id, setting);
                }
            }
        } finally {
            blocked.abort(Runnable::run);
        }
    }

    /** Ending the wait tells each client OK, so the clients go first. On MySQL their threads wait on, with their locks. */
    private static void clear(Connection server, long spared, Future<?> setting) throws SQLException {
        Sessions.cut(server, user -> true, spared);
        SemiSyncNames names = SemiSyncNames.read(server);
        if (names.count("wait_sessions") > 0 && !ended(setting, ROUND)) {
            LOG.warn(
                    "Cut off the clients of {} commits that no replica had acknowledged", names.count("wait_sessions"));
            Queries.update(server, "SET GLOBAL " + names.source() + "enabled = OFF");
            try {
                ended(setting, PATIENCE);
            } finally {
                Queries.update(server, "SET GLOBAL " + names.source() + "enabled = ON");
            }
        }
    }

    private static boolean ended(Future<?> statement, Duration wait) throws SQLException {
        try {
            statement.get(wait.toNanos(), TimeUnit.NANOSECONDS);
            return true;
        } catch (TimeoutException running) {
            return false;
        } catch (ExecutionException failure) {
            throw failure.getCause() instanceof SQLException cause ? cause : new SQLException(failure.getCause());
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new SQLException("the process is stopping", interrupted);
        }
    }
}
