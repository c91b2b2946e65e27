package io.bdrproxy.cluster.election;

import java.util.Map;

/** What the operator has put in Consul: each site's servers. */
public record ClusterDocument(Map<String, Roster> sites) {
    public Roster site(String name) {
        return sites.getOrDefault(name, Roster.EMPTY);
    }

    /** How the document is written. */
    public interface Format {
        /** Throws IllegalArgumentException, with a message for the operator. */
        ClusterDocument read(String text);

        /** The text of a valid document with this site's master flags changed, and nothing else. */
        String withMaster(String text, String site, String server);
    }
}
