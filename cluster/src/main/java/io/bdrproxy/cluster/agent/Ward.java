package io.bdrproxy.cluster.agent;

import io.bdrproxy.cluster.election.Sight;
import io.bdrproxy.cluster.replication.Probe;
import io.bdrproxy.cluster.replication.Steering;
import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.service.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The agent's own server. A named lock there makes sure that one agent at a time looks after it. */
final class Ward implements AutoCloseable {
    private static final Duration BETWEEN_PREPARATIONS = Duration.ofSeconds(2);

    private final Probe probe;
    private @Nullable Connection locked;
    private boolean contested;
    private String defect = "";
    private long preparedAt;

    Ward(Probe probe) {
        this.probe = probe;
    }

    Address address() {
        return probe.address();
    }

    Sight look(boolean countProxies) {
        Sight sight = probe.look(countProxies);
        if (!(sight instanceof Sight.Seen seen)) {
            locked = null;
            return sight;
        }
        try {
            Connection connection = probe.connection();
            boolean fresh = !connection.equals(locked);
            contested = fresh
                    && !Queries.list(connection, "SELECT GET_LOCK('bdr-proxy agent', 0)", row -> row.getBoolean(1))
                            .getFirst();
            if (contested) {
                return seen;
            }
            locked = connection;
            if (fresh || (!defect.isEmpty() && System.nanoTime() - preparedAt > BETWEEN_PREPARATIONS.toNanos())) {
                preparedAt = System.nanoTime();
                steering().prepare();
                defect = "";
            }
        } catch (SQLException failure) {
            defect = "its agent cannot set it up (" + Queries.describeToAnyone(failure) + "); run bdr-proxy check";
        }
        return defect.isEmpty() ? seen : seen.withDefect(defect);
    }

    /** Whether another agent held the lock when the server last answered. */
    boolean isContested() {
        return contested;
    }

    boolean isOurs() {
        return locked != null && !contested;
    }

    Steering steering() throws SQLException {
        return new Steering(probe);
    }

    @Override
    public void close() {
        probe.close();
    }
}
