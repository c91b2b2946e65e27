package io.bdrproxy.proxy.guard;

import io.bdrproxy.cluster.site.Site;
import io.bdrproxy.policy.route.Judge;
import io.bdrproxy.proxy.stats.ProxyStats;

/** What the guards of all sessions share. */
public record GuardServices(Site site, Judge judge, AdminStatements admin, ProxyStats stats) {}
