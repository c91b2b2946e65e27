package io.bdrproxy.cluster.election;

import io.bdrproxy.cluster.service.Address;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * All that one agent knows. Its own server was looked at last, after the rest had been read.
 *
 * @param now by the monotonic clock, in nanoseconds
 * @param self the agent's server
 * @param address that server's, which the agent remembers after the document has dropped it
 * @param lease how long the agent may go without reaching Consul
 * @param mandate null until Consul has been read
 * @param reports those of the agents that have a session, read together with the mandate
 */
public record Observation(
        long now,
        String self,
        Address address,
        boolean automatic,
        boolean stopping,
        Duration lease,
        Contact contact,
        Roster roster,
        @Nullable Mandate mandate,
        Lock lock,
        Map<String, Report> reports,
        Map<String, Sight> sights) {
    /** How the agent stands with Consul. */
    public enum Contact {
        /** Its lease runs, its report is there, and it has read back all that it wrote to the mandate. */
        CURRENT,
        PENDING,
        /** Its lease has run out. */
        LOST
    }

    /** Who holds the mandate's lock. */
    public enum Lock {
        FREE,
        OURS,
        ANOTHERS
    }

    Mandate record() {
        return mandate == null ? Mandate.NONE : mandate;
    }

    Optional<Sight.Seen> seen(String server) {
        return sights.get(server) instanceof Sight.Seen seen ? Optional.of(seen) : Optional.empty();
    }

    /** The master on record, if it answers and has not been replaced by another server at its address. */
    Optional<Sight.Seen> masterSeen() {
        Mandate.Master master = record().master();
        return master == null
                ? Optional.empty()
                : seen(master.name()).filter(seen -> seen.origin().equals(master.origin()));
    }

    boolean followsMaster(Sight.Seen server) {
        Mandate.Master master = record().master();
        return master != null && server.replication().readsFrom(master.address(), master.origin());
    }

    boolean hasAgent(String server) {
        return reports.containsKey(server);
    }

    /** The servers that may acknowledge, by their agents' word. */
    SortedMap<String, Address> witnesses() {
        SortedMap<String, Address> witnesses = new TreeMap<>();
        for (Roster.Member member : roster.members()) {
            Report report = reports.get(member.name());
            if (!member.name().equals(self) && report != null && report.witness()) {
                witnesses.put(member.name(), member.address());
            }
        }
        return witnesses;
    }
}
