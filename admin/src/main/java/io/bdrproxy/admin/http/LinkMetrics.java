package io.bdrproxy.admin.http;

import io.bdrproxy.cluster.link.LinkState;
import io.bdrproxy.replicator.link.LinkStatus;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/** This process's copy of each link. */
final class LinkMetrics {
    private LinkMetrics() {}

    static void bind(Supplier<LinkStatus> link, MeterRegistry registry) {

        for (LinkState state : LinkState.values()) {
            gauge("bdr.link.state", link, now -> now.state() == state ? 1 : 0)
                    .description("1 for what the link is doing")
                    .tag("state", state.label())
                    .register(registry);
        }
        gauge("bdr.link.working", link, now -> now.working() ? 1 : 0)
                .description("1 if this process runs the link, and 0 if it stands by")
                .register(registry);
        gauge("bdr.link.lag.seconds", link, LinkStatus::lagSeconds)
                .description("How far the link is behind its source")
                .register(registry);
        gauge("bdr.link.purge.margin.seconds", link, LinkStatus::secondsBeforePurge)
                .description("Time until the source may purge a log that the link needs")
                .register(registry);
        counter("bdr.link.transactions", link, LinkStatus::transactions)
                .description("Source transactions that this process has applied")
                .register(registry);
        counter("bdr.link.rows", link, LinkStatus::rows)
                .description("Row changes that this process has applied")
                .register(registry);
        counter("bdr.link.conflicts", link, LinkStatus::conflicts)
                .description("Conflicts that this process has settled")
                .register(registry);
    }

    private static Gauge.Builder<?> gauge(String name, Supplier<LinkStatus> link, ToDoubleFunction<LinkStatus> value) {
        return Gauge.builder(name, () -> value.applyAsDouble(link.get()))
                .tag("source", link.get().source());
    }

    private static FunctionCounter.Builder<?> counter(
            String name, Supplier<LinkStatus> link, ToDoubleFunction<LinkStatus> value) {
        return FunctionCounter.builder(name, link, source -> value.applyAsDouble(source.get()))
                .tag("source", link.get().source());
    }
}
