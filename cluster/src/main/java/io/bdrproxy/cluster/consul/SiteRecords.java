package io.bdrproxy.cluster.consul;

import io.bdrproxy.cluster.election.Mandate;
import io.bdrproxy.cluster.election.Report;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/**
 * What the agents of one site have stored, read at one moment.
 *
 * @param holder the session that holds the mandate's lock, or the empty string
 * @param reports those of agents that still have their session
 */
public record SiteRecords(Listing listing, Mandate mandate, String holder, Map<String, Report> reports) {
    /** Throws an IOException for the operator if a key cannot be understood. */
    public static SiteRecords of(ConsulSettings settings, String site, Listing listing) throws IOException {
        String key = settings.mandateKey(site);
        Listing.Entry stored = listing.entries().get(key);
        String prefix = settings.reportKey(site, "");
        Map<String, Report> reports = new HashMap<>();
        for (Map.Entry<String, Listing.Entry> entry : listing.entries().entrySet()) {
            if (entry.getKey().startsWith(prefix) && !entry.getValue().session().isEmpty()) {
                reports.put(
                        entry.getKey().substring(prefix.length()),
                        Stored.report(entry.getKey(), entry.getValue().text()));
            }
        }
        return new SiteRecords(
                listing,
                stored == null ? Mandate.NONE : Stored.mandate(key, stored.text()),
                listing.sessionOf(key),
                Map.copyOf(reports));
    }

    /** Whether the mandate's master is to be sent writes. */
    public boolean active() {
        return !holder.isEmpty() && mandate.phase() == Mandate.Phase.ACTIVE;
    }
}
