package io.bdrproxy.proxy.switchover;

import io.bdrproxy.cluster.routine.RoutineTraces;
import io.bdrproxy.cluster.service.Password;
import io.bdrproxy.cluster.topology.Topology;
import io.bdrproxy.proxy.dial.Dialer;
import io.bdrproxy.proxy.login.LoginRules;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the followers of all sessions share. */
public final class Switchovers {
    private static final Logger LOG = LoggerFactory.getLogger(Switchovers.class);
    private static final int LOGINS_AT_ONCE = 16;
    private static final long TRACES_NANOS = 5_000_000_000L;

    final Dialer dialer;
    final LoginRules login;
    final Map<String, Password> accounts;
    final Turnstile logins = new Turnstile(LOGINS_AT_ONCE);

    private final DataSource service;
    private final ReentrantLock reading = new ReentrantLock();
    private RoutineTraces traces = RoutineTraces.UNKNOWN;
    private long tracesRead = System.nanoTime() - 2 * TRACES_NANOS;

    public Switchovers(Dialer dialer, LoginRules login, Map<String, Password> accounts, DataSource service) {
        this.dialer = dialer;
        this.login = login;
        this.accounts = accounts;
        this.service = service;
    }

    /** Whether sessions of this account can move. */
    public boolean moves(String user) {
        return topology().canMove() && accounts.containsKey(user);
    }

    Topology topology() {
        return dialer.topology();
    }

    /** Read from the new master, which has the old one's routines, and shared by the sessions that move together. */
    RoutineTraces traces() {
        reading.lock();
        try {
            if (System.nanoTime() - tracesRead > TRACES_NANOS) {
                try {
                    traces = RoutineTraces.read(service);
                } catch (SQLException e) {
                    LOG.warn("The stored routines cannot be read, so fewer sessions can move: {}", e.getMessage());
                    traces = RoutineTraces.UNKNOWN;
                }
                tracesRead = System.nanoTime();
            }
            return traces;
        } finally {
            reading.unlock();
        }
    }
}
