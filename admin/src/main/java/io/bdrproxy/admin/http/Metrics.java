package io.bdrproxy.admin.http;

import io.bdrproxy.cluster.site.Health;
import io.bdrproxy.cluster.topology.BackendStatus;
import io.bdrproxy.policy.role.Role;
import io.bdrproxy.proxy.stats.ProxyStats;
import io.bdrproxy.replicator.link.LinkStatus;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The metrics in Prometheus's format. Each is read from its owner when scraped, so none costs a query anything. */
public final class Metrics {
    private final Supplier<Optional<Role>> role;
    private final Supplier<Health> health;
    private final Supplier<BackendStatus> backend;
    private final @Nullable ProxyStats proxy;
    private final List<Supplier<LinkStatus>> links;
    // Made at the first scrape, which keeps the library's hundreds of classes out of the start.
    private @Nullable PrometheusMeterRegistry registry;
    private @Nullable BackendMetrics backendMetrics;

    public Metrics(
            Supplier<Optional<Role>> role,
            Supplier<Health> health,
            Supplier<BackendStatus> backend,
            @Nullable ProxyStats proxy,
            List<Supplier<LinkStatus>> links) {
        this.role = role;
        this.health = health;
        this.backend = backend;
        this.proxy = proxy;
        this.links = links;
    }

    public synchronized String scrape() {
        if (registry == null || backendMetrics == null) {
            registry = bind();
            backendMetrics = new BackendMetrics(backend, registry);
        }
        backendMetrics.refresh();
        return registry.scrape();
    }

    private PrometheusMeterRegistry bind() {
        var meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        Gauge.builder("bdr.ready", () -> health.get().ready() ? 1 : 0)
                .description("1 if /readyz answers 200")
                .register(meters);
        for (Role each : Role.values()) {
            Gauge.builder("bdr.role", () -> role.get().equals(Optional.of(each)) ? 1 : 0)
                    .description("1 for the site's role as last read; 0 for all while it is not known")
                    .tag("role", each.name().toLowerCase(Locale.ROOT))
                    .register(meters);
        }
        if (proxy != null) {
            ProxyMetrics.bind(proxy, meters);
        }
        links.forEach(link -> LinkMetrics.bind(link, meters));
        ProcessMetrics.bind(meters);
        return meters;
    }
}
