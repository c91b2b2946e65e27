package io.bdrproxy.cluster.consul;

import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A process's one view of the cluster in Consul: the document, and the mandates of the sites that it deals with. */
public final class Cluster implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Cluster.class);

    private final Consul consul;
    private final Watch documents;
    private final Map<String, SiteWatch> sites = new HashMap<>();
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private volatile Document document = Document.UNREAD;

    private Cluster(ConsulSettings settings) {
        this.consul = new Consul(settings);
        this.documents = new Watch(consul, settings.documentKey(), this::take);
    }

    /** Returns at once, whether or not Consul is there. */
    public static Cluster open(ConsulSettings settings) {
        var cluster = new Cluster(settings);
        cluster.documents.start();
        return cluster;
    }

    private void take(Listing listing) {
        Document before = document;
        Document after = before.after(listing, consul.settings());
        document = after;
        if (!after.problem().isEmpty() && !after.problem().equals(before.problem())) {
            LOG.warn(
                    "{}{}", after.problem(), after.content() == null ? "" : ". The last valid document stays in force");
        } else if (after.problem().isEmpty()
                && !(before.problem().isEmpty() && Objects.equals(before.content(), after.content()))) {
            LOG.info("The document at {} is in force", consul.settings().documentKey());
        }
        changed();
    }

    private void changed() {
        listeners.forEach(Runnable::run);
    }

    /** The listener hears of each change, and must not block. */
    public void subscribe(Runnable listener) {
        listeners.add(listener);
    }

    public Consul consul() {
        return consul;
    }

    public Document document() {
        return document;
    }

    /** Why Consul cannot be read, or the empty string. */
    public String failure() {
        return documents.failure();
    }

    private synchronized SiteWatch watch(String site) {
        return sites.computeIfAbsent(site, name -> {
            var watch = new SiteWatch(consul, name, false, this::changed);
            watch.start();
            return watch;
        });
    }

    /** Who the site's master is. The first call for a site begins to follow it. It never waits. */
    public Appointment appointment(String site) {
        SiteWatch watch = watch(site);
        return Appointment.of(site, watch.records(), watch.trouble(), document);
    }

    /** The same, but waits a few seconds for Consul's first answers. */
    public Appointment awaitAppointment(String site) {
        SiteWatch watch = watch(site);
        long end = System.nanoTime()
                + Addresses.TIMEOUT.toNanos() * (consul.settings().addresses().size() + 1);
        while ((watch.records() == null || document.equals(Document.UNREAD)) && System.nanoTime() - end < 0) {
            LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
        }
        return appointment(site);
    }

    /** The site's master has failed or turned read-only, so news is due. */
    public void hurry(String site) {
        watch(site).hurry();
    }

    /** Asks Consul for the agents' reports, and so blocks for some seconds at most. */
    public SiteView view(String site) {
        try {
            ConsulSettings settings = consul.settings();
            SiteRecords records = SiteRecords.of(settings, site, consul.read(settings.siteKeys(site)));
            return SiteView.of(site, records, "", document);
        } catch (IOException failure) {
            return SiteView.of(site, watch(site).records(), String.valueOf(failure.getMessage()), document);
        }
    }

    @Override
    public synchronized void close() {
        documents.close();
        sites.values().forEach(SiteWatch::close);
        consul.close();
    }
}
