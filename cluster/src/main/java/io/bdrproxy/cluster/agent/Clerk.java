package io.bdrproxy.cluster.agent;

import io.bdrproxy.cluster.consul.Consul;
import io.bdrproxy.cluster.consul.ConsulSettings;
import io.bdrproxy.cluster.consul.Document;
import io.bdrproxy.cluster.consul.Listing;
import io.bdrproxy.cluster.consul.SiteRecords;
import io.bdrproxy.cluster.consul.Stored;
import io.bdrproxy.cluster.consul.Transaction;
import io.bdrproxy.cluster.election.Decision;
import io.bdrproxy.cluster.election.Report;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Does an agent's writing in Consul. Each write holds only if what it was decided on is still there. */
final class Clerk {
    private final Consul consul;
    private final ConsulSettings keys;
    private final String site;
    private final String server;
    /** The index that each key had before the agent's last write that others act on. */
    private final Map<String, Long> superseded = new HashMap<>();

    Clerk(Consul consul, String site, String server) {
        this.consul = consul;
        this.keys = consul.settings();
        this.site = site;
        this.server = server;
    }

    /** The session that holds this server's report, or the empty string. */
    String registrar(SiteRecords read) {
        return read.listing().sessionOf(keys.reportKey(site, server));
    }

    boolean hasReadBack(SiteRecords read) {
        superseded.entrySet().removeIf(key -> read.listing().indexOf(key.getKey()) != key.getValue());
        return superseded.isEmpty();
    }

    /** The first under a session shows that the agent knows the present mandate: others took it for gone. */
    void report(Report report, SiteRecords read, String session) throws IOException {
        var transaction = new Transaction();
        if (!registrar(read).equals(session)) {
            transaction.unchanged(keys.mandateKey(site), read.listing());
        }
        String key = keys.reportKey(site, server);
        if (consul.commit(transaction.lock(key, Stored.write(report), session))) {
            superseded.put(key, read.listing().indexOf(key));
        }
    }

    /** Returns whether it was written. */
    boolean write(Decision.Write write, Report report, SiteRecords read, String session) throws IOException {
        String key = keys.mandateKey(site);
        String mandate = Stored.write(write.mandate());
        String reportKey = keys.reportKey(site, server);
        var transaction = new Transaction().unchanged(key, read.listing()).held(reportKey, session);
        for (String replica : read.mandate().replicas().keySet()) {
            if (!write.mandate().replicas().containsKey(replica) && !replica.equals(server)) {
                transaction.unchanged(keys.reportKey(site, replica), read.listing());
            }
        }
        if (write instanceof Decision.Release) {
            transaction.unlock(key, mandate, session);
        } else {
            transaction.lock(key, mandate, session);
        }
        boolean written = consul.commit(transaction.lock(reportKey, Stored.write(report), session));
        // Consul leaves a key's index alone when its value is the same.
        if (written && !write.mandate().equals(read.mandate())) {
            superseded.put(key, read.listing().indexOf(key));
        }
        return written;
    }

    /** Changes the document's master flags. An invalid one is the operator's to mend. */
    void flag(Document document, String session) throws IOException {
        Listing.Entry entry = document.listing().entries().get(keys.documentKey());
        if (entry != null && document.problem().isEmpty()) {
            consul.commit(new Transaction()
                    .held(keys.mandateKey(site), session)
                    .unchanged(keys.documentKey(), document.listing())
                    .set(keys.documentKey(), keys.format().withMaster(entry.text(), site, server)));
        }
    }

    /** Keeps a copy of a valid document. */
    void file(Document document) throws IOException {
        Listing read = document.listing();
        String text = read.find(keys.documentKey()).map(Listing.Entry::text).orElse("");
        if (document.problem().isEmpty()
                && !read.find(keys.documentInForceKey())
                        .map(Listing.Entry::text)
                        .equals(Optional.of(text))) {
            consul.commit(new Transaction().unchanged(keys.documentKey(), read).set(keys.documentInForceKey(), text));
        }
    }
}
