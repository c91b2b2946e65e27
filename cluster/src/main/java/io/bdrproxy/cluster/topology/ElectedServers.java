package io.bdrproxy.cluster.topology;

import io.bdrproxy.cluster.consul.Appointment;
import io.bdrproxy.cluster.consul.Cluster;
import io.bdrproxy.cluster.dns.DnsSettings;
import io.bdrproxy.cluster.election.Roster;
import io.bdrproxy.cluster.replication.Probe;
import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.service.BackendSettings;
import java.net.InetSocketAddress;
import java.sql.SQLException;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Another site's servers, as Consul names them. */
final class ElectedServers implements SourceServers {
    private final BackendSettings account;
    private final DnsSettings dns;
    private final Cluster cluster;
    private final String site;
    private final boolean replicaWanted;
    private @Nullable Address chosen;
    private int failures;

    ElectedServers(BackendSettings account, DnsSettings dns, Cluster cluster, String site, boolean replicaWanted) {
        this.account = account;
        this.dns = dns;
        this.cluster = cluster;
        this.site = site;
        this.replicaWanted = replicaWanted;
    }

    @Override
    public InetSocketAddress choose() throws SQLException {
        Appointment appointment = cluster.awaitAppointment(site);
        List<Address> servers = suitable(appointment);
        if (servers.isEmpty()) {
            throw new SQLException(
                    appointment.address() == null
                            ? appointment.reason()
                            : "read_from is replica, and " + site + " has no replica in good order");
        }
        chosen = servers.get(Math.floorMod(failures, servers.size()));
        try (var probe = new Probe(account, chosen, dns)) {
            return probe.resolve();
        }
    }

    private List<Address> suitable(Appointment appointment) {
        Address master = appointment.address();
        if (master == null || !replicaWanted) {
            return master == null ? List.of() : List.of(master);
        }
        return appointment.elected()
                ? List.copyOf(new TreeMap<>(appointment.mandate().replicas()).values())
                : cluster.document().site(site).members().stream()
                        .map(Roster.Member::address)
                        .filter(address -> !address.equals(master))
                        .toList();
    }

    @Override
    public void failed() {
        failures++;
        cluster.hurry(site);
    }

    @Override
    public boolean hasMoved() {
        Appointment appointment = cluster.appointment(site);
        return appointment.address() != null && !suitable(appointment).contains(chosen);
    }

    @Override
    public void close() {}
}
