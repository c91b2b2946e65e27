package io.bdrproxy.cluster.replication;

import io.bdrproxy.cluster.dns.DnsSettings;
import io.bdrproxy.cluster.election.History;
import io.bdrproxy.cluster.election.Mandate;
import io.bdrproxy.cluster.election.SemiSync;
import io.bdrproxy.cluster.election.Sight;
import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.service.BackendSettings;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Which transactions of one master would outlast its loss. A server tells some clients OK, and shows a link rows, before
 * any replica has them. For one thread.
 */
public final class Custody implements AutoCloseable {
    private final BackendSettings account;
    private final DnsSettings dns;
    private final Map<Address, Probe> replicas = new HashMap<>();
    private @Nullable Address last;

    public Custody(BackendSettings account, DnsSettings dns) {
        this.account = account;
        this.dns = dns;
    }

    /**
     * Whether the master's word is enough, for all that it has told clients or shows as applied.
     *
     * <p>MariaDB's is not: it logs a transaction before the wait, and ends the wait with OK when the statement is killed
     * or times out. MySQL does so only as it shuts down, and then shows that it no longer waits.
     */
    public static boolean isSure(Sight.Seen master, Mandate mandate) {
        SemiSync semiSync = master.semiSync();
        return semiSync.enabled()
                ? semiSync.waiting() && master.executed().streams().isEmpty()
                : mandate.alone();
    }

    /** Asks the mandate's replicas in turn, until one holds enough. Returns what that one holds. */
    public Optional<History> atReplica(Mandate mandate, Predicate<History> enough) {
        Mandate.Master master = mandate.master();
        if (master == null) {
            return Optional.empty();
        }
        for (Address address : lastFirst(mandate)) {
            Probe probe = replicas.computeIfAbsent(address, replica -> new Probe(account, replica, dns));
            // MariaDB's numbers mean something only between servers that follow one master.
            if (probe.look() instanceof Sight.Seen replica
                    && replica.replication().readsFrom(master.address(), master.origin())
                    && enough.test(replica.held())) {
                last = address;
                return Optional.of(replica.held());
            }
        }
        return Optional.empty();
    }

    /** A replica that is silent costs seconds each time that it is asked. */
    private List<Address> lastFirst(Mandate mandate) {
        return mandate.replicas().values().stream()
                .sorted(Comparator.comparing(address -> !address.equals(last)))
                .toList();
    }

    @Override
    public void close() {
        replicas.values().forEach(Probe::close);
        replicas.clear();
    }
}
