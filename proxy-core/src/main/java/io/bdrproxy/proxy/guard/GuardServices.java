package io.bdrproxy.proxy.guard;

import io.bdrproxy.cluster.coordinate.Coordinator;
import io.bdrproxy.cluster.coordinate.HoldWatch;
import io.bdrproxy.cluster.site.Site;
import io.bdrproxy.policy.route.Judge;
import io.bdrproxy.proxy.hold.Writers;
import io.bdrproxy.proxy.stats.ProxyStats;

/** What the guards of all sessions share. */
public record GuardServices(
        Site site, Judge judge, AdminStatements admin, ProxyStats stats, Coordinator coordinator, Writers writers) {
    /** Has the site's monitor look out for holds, and for coordinated statements that were abandoned. */
    public GuardServices(Site site, Judge judge, AdminStatements admin, ProxyStats stats) {
        this(site, judge, admin, stats, new Coordinator(site), new Writers());
        HoldWatch.start(site, writers());
    }
}
