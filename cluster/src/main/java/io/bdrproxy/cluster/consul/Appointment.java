package io.bdrproxy.cluster.consul;

import io.bdrproxy.cluster.election.Mandate;
import io.bdrproxy.cluster.election.Roster;
import io.bdrproxy.cluster.service.Address;
import org.jspecify.annotations.Nullable;

/**
 * Which server of a site is to be used. That is the agents' word, or the document's flag until there has been an election.
 *
 * @param server its name, or the empty string
 * @param address null if none is to be used now
 * @param known whether Consul has been read
 * @param reason why it is that one, or none
 */
public record Appointment(String server, @Nullable Address address, Mandate mandate, boolean known, String reason) {
    static Appointment of(String site, @Nullable SiteRecords records, String trouble, Document document) {
        if (records == null) {
            // The first answer may be on its way here.
            return new Appointment("", null, Mandate.NONE, false, trouble.isEmpty() ? Watch.NO_ANSWER : trouble);
        }
        Mandate mandate = records.mandate();
        Mandate.Master master = mandate.master();
        if (master != null && records.active()) {
            return new Appointment(master.name(), master.address(), mandate, true, mandate.reason());
        }
        if (mandate.term() > 0) {
            String why = records.holder().isEmpty() && mandate.phase() != Mandate.Phase.VACANT
                    ? "the session of " + mandate.agent() + "'s agent ended"
                    : mandate.reason();
            return new Appointment("", null, mandate, true, site + " has no master at the moment: " + why);
        }
        Roster roster = document.site(site);
        String lack = document.content() == null
                ? document.problem()
                : roster.members().isEmpty()
                        ? "the cluster document has no site " + site
                        : "no agent has been elected at " + site + ", and no server there has master: true";
        return roster.flagged()
                .map(flagged -> new Appointment(
                        flagged.name(), flagged.address(), mandate, true, "the document names " + flagged.name()))
                .orElseGet(() -> new Appointment("", null, mandate, true, lack));
    }

    /** Whether the site has agents, who keep the mandate's promise. */
    public boolean elected() {
        return mandate.master() != null;
    }
}
