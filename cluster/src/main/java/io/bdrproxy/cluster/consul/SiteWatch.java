package io.bdrproxy.cluster.consul;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows one site's keys. What cannot be understood is reported, and the last that could stays. */
public final class SiteWatch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SiteWatch.class);

    private final ConsulSettings settings;
    private final String site;
    private final Runnable onChange;
    private final Watch watch;
    private volatile @Nullable SiteRecords records;
    private volatile String problem = "";

    /** @param withReports they change often, and only agents need them */
    public SiteWatch(Consul consul, String site, boolean withReports, Runnable onChange) {
        this.settings = consul.settings();
        this.site = site;
        this.onChange = onChange;
        this.watch = new Watch(consul, withReports ? settings.siteKeys(site) : settings.mandateKey(site), this::take);
    }

    public void start() {
        watch.start();
    }

    private void take(Listing listing) {
        try {
            records = SiteRecords.of(settings, site, listing);
            problem = "";
        } catch (IOException unreadable) {
            if (!problem.equals(unreadable.getMessage())) {
                problem = String.valueOf(unreadable.getMessage());
                LOG.warn("{}", problem);
            }
        }
        onChange.run();
    }

    /** Null until they have been read. */
    public @Nullable SiteRecords records() {
        return records;
    }

    /** Why the present keys cannot be understood, or the empty string. */
    public String problem() {
        return problem;
    }

    /** Why {@link #records} may be out of date, or the empty string. */
    public String trouble() {
        return problem.isEmpty() ? watch.failure() : problem;
    }

    public void hurry() {
        watch.hurry();
    }

    @Override
    public void close() {
        watch.close();
    }
}
