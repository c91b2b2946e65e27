package io.bdrproxy.cluster.topology;

import io.bdrproxy.cluster.consul.Appointment;
import io.bdrproxy.cluster.consul.Cluster;
import io.bdrproxy.cluster.dns.DnsSettings;
import io.bdrproxy.cluster.election.History;
import io.bdrproxy.cluster.election.Mandate;
import io.bdrproxy.cluster.election.Sight;
import io.bdrproxy.cluster.gtid.Gtid;
import io.bdrproxy.cluster.replication.Custody;
import io.bdrproxy.cluster.replication.Probe;
import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.service.BackendSettings;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Holds each of a site's transactions back until the loss of its master could not undo it. Otherwise another site could
 * have what this one then lacks. For one thread.
 */
public final class Shipping implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final long FIRST_PAUSE = Duration.ofMillis(1).toNanos();
    private static final long LONGEST_PAUSE = Duration.ofMillis(100).toNanos();

    private final BackendSettings account;
    private final DnsSettings dns;
    private final @Nullable Cluster cluster;
    private final String site;
    private final Custody custody;
    private @Nullable Probe master;
    private History safe = History.EMPTY;

    /** Without Consul, or from a site with no agents, nothing is held back. */
    public Shipping(BackendSettings account, DnsSettings dns, @Nullable Cluster cluster, String site) {
        this.account = account;
        this.dns = dns;
        this.cluster = cluster;
        this.site = site;
        this.custody = new Custody(account, dns);
    }

    /** Returns once it may be shipped. After some seconds it throws, saying what it waits for. */
    public void await(Gtid gtid) throws SQLException {
        if (cluster == null || safe.includes(gtid)) {
            return;
        }
        long start = System.nanoTime();
        for (long pause = FIRST_PAUSE; ; pause = Math.min(2 * pause, LONGEST_PAUSE)) {
            Appointment appointment = cluster.appointment(site);
            Mandate.Master elected = appointment.mandate().master();
            if (elected == null ? appointment.known() : isSafe(gtid, appointment.mandate(), elected)) {
                return;
            }
            if (System.nanoTime() - start > PATIENCE.toNanos()) {
                throw new SQLException("no replica at " + site + " is known to hold " + gtid
                        + ", which a failover there could still undo. The link goes on once one does"
                        + (appointment.address() == null ? "; " + appointment.reason() : ""));
            }
            LockSupport.parkNanos(pause);
        }
    }

    private boolean isSafe(Gtid gtid, Mandate mandate, Mandate.Master elected) {
        safe = mandate.floor();
        if (!safe.includes(gtid)
                && probe(elected.address()).look() instanceof Sight.Seen seen
                && seen.origin().equals(elected.origin())
                && seen.writable()
                && Custody.isSure(seen, mandate)) {
            safe = safe.plus(seen.executed());
        } else if (!safe.includes(gtid)) {
            custody.atReplica(mandate, held -> mandate.floor().plus(held).includes(gtid))
                    .ifPresent(held -> safe = safe.plus(held));
        }
        return safe.includes(gtid);
    }

    private Probe probe(Address address) {
        if (master == null || !master.address().equals(address)) {
            if (master != null) {
                master.close();
            }
            master = new Probe(account, address, dns);
        }
        return master;
    }

    @Override
    public void close() {
        custody.close();
        if (master != null) {
            master.close();
        }
    }
}
