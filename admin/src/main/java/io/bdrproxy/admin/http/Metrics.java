package io.bdrproxy.admin.http;

import io.bdrproxy.admin.page.StatusSources;
import io.bdrproxy.cluster.consul.Cluster;
import io.bdrproxy.policy.role.Role;
import io.bdrproxy.proxy.stats.ProxyStats;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The metrics in Prometheus's format. Each is read from its owner when scraped, so none costs a query anything. */
public final class Metrics {
    private final StatusSources sources;
    // Made at the first scrape, which keeps the library's hundreds of classes out of the start.
    private @Nullable PrometheusMeterRegistry registry;
    private @Nullable BackendMetrics backendMetrics;

    public Metrics(StatusSources sources) {
        this.sources = sources;
    }

    public synchronized String scrape() {
        if (registry == null || backendMetrics == null) {
            registry = bind();
            backendMetrics = new BackendMetrics(sources.backend(), registry);
        }
        backendMetrics.refresh();
        return registry.scrape();
    }

    private PrometheusMeterRegistry bind() {
        var meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        Gauge.builder("bdr.site.info", () -> 1)
                .description("The site to which this process belongs")
                .tag("site", sources.site().name())
                .register(meters);
        Gauge.builder("bdr.ready", () -> sources.health().get().ready() ? 1 : 0)
                .description("1 if /readyz answers 200")
                .register(meters);
        Gauge.builder("bdr.site.drained", () -> sources.drained().getAsBoolean() ? 1 : 0)
                .description("1 from ADMIN DRAIN BDR SITE until ADMIN RESUME BDR SITE")
                .register(meters);
        for (Role each : Role.values()) {
            Gauge.builder("bdr.role", () -> sources.site().lastKnownRole().equals(Optional.of(each)) ? 1 : 0)
                    .description("1 for the site's role as last read; 0 for all while it is not known")
                    .tag("role", each.name().toLowerCase(Locale.ROOT))
                    .register(meters);
        }
        ProxyStats proxy = sources.proxy();
        if (proxy != null) {
            ProxyMetrics.bind(proxy, meters);
        }
        sources.links().forEach(link -> LinkMetrics.bind(link, meters));
        Cluster cluster = sources.cluster();
        if (cluster != null) {
            new ElectionMetrics(sources.site().name(), cluster, sources.agent()).bindTo(meters);
        }
        ProcessMetrics.bind(meters);
        return meters;
    }
}
