package io.bdrproxy.cluster.agent;

import static java.util.Objects.requireNonNull;

import io.bdrproxy.cluster.dns.DnsSettings;
import io.bdrproxy.cluster.election.Mandate;
import io.bdrproxy.cluster.election.Roster;
import io.bdrproxy.cluster.election.Sight;
import io.bdrproxy.cluster.replication.Lookout;
import io.bdrproxy.cluster.replication.Probe;
import io.bdrproxy.cluster.replication.Steering;
import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.service.BackendSettings;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** The site's other servers, each with a lookout. */
final class Peers implements AutoCloseable {
    /** An order that has waited this long may have outlived the lease under which it was given. */
    private static final Duration STALE = Duration.ofSeconds(3);

    private final BackendSettings account;
    private final DnsSettings dns;
    private final Map<String, Lookout> lookouts = new HashMap<>();

    Peers(BackendSettings account, DnsSettings dns) {
        this.account = account;
        this.dns = dns;
    }

    /** Watches those that the document or the mandate names, and returns the last look at each. */
    Map<String, Sight> watch(String self, Roster roster, Mandate mandate, Duration pace) {
        Map<String, Address> wanted = new HashMap<>(mandate.replicas());
        Mandate.Master master = mandate.master();
        if (master != null) {
            wanted.put(master.name(), master.address());
        }
        roster.members().forEach(member -> wanted.put(member.name(), member.address()));
        wanted.remove(self);
        lookouts.entrySet().removeIf(entry -> {
            boolean dropped = !entry.getValue().address().equals(wanted.get(entry.getKey()));
            if (dropped) {
                entry.getValue().close();
            }
            return dropped;
        });
        Map<String, Sight> sights = new HashMap<>();
        wanted.forEach((name, address) -> {
            Lookout lookout = lookouts.computeIfAbsent(
                    name,
                    absent -> new Lookout(new Probe(account, address, dns), (sight, probe) -> {}, () -> {}, probe -> {})
                            .start(pace));
            lookout.setPace(pace);
            Sight sight = lookout.latest();
            if (sight != null) {
                sights.put(name, sight);
            }
        });
        return sights;
    }

    /** For a peer whose own agent is gone. It goes on in the background, since the peer may be slow. */
    void fence(String name, Consumer<SQLException> onFailure) {
        long decidedAt = System.nanoTime();
        requireNonNull(lookouts.get(name)).ask((sight, probe) -> {
            try {
                if (sight instanceof Sight.Seen && System.nanoTime() - decidedAt < STALE.toNanos()) {
                    new Steering(probe).fence(false);
                }
            } catch (SQLException failure) {
                onFailure.accept(failure);
            }
        });
    }

    @Override
    public void close() {
        lookouts.values().forEach(Lookout::close);
    }
}
