package io.bdrproxy.admin.http;

import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.topology.Access;
import io.bdrproxy.cluster.topology.BackendStatus;
import io.bdrproxy.cluster.topology.BackendStatus.Switchover;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Which server is in use, the lookups of its name, and the switchovers. */
final class BackendMetrics {
    private static final double MILLIS_PER_SECOND = 1000;

    private final Supplier<BackendStatus> status;
    private final MeterRegistry registry;
    private final MultiGauge server;
    private final MultiGauge switchover;

    BackendMetrics(Supplier<BackendStatus> status, MeterRegistry registry) {
        this.status = status;
        this.registry = registry;
        this.server = MultiGauge.builder("bdr.backend.server")
                .description("1 for the server that was last taken into use")
                .register(registry);
        this.switchover = MultiGauge.builder("bdr.last.switchover")
                .description("1 for the servers and the reason of the last switchover")
                .register(registry);
        for (Access each : Access.values()) {
            Gauge.builder("bdr.backend.state", () -> status.get().snapshot().access() == each ? 1 : 0)
                    .description("1 for what may be done on that server")
                    .tag("state", each.name().toLowerCase(Locale.ROOT))
                    .register(registry);
        }
        counter(
                "bdr.dns.lookups",
                "Lookups of the backend's name",
                now -> now.lookups().count());
        counter(
                "bdr.dns.lookup.failures",
                "Lookups that gave no address",
                now -> now.lookups().failed());
        seconds(
                "bdr.dns.last.lookup.timestamp",
                "When the last lookup ended",
                now -> epoch(now.lookups().lastAt()));
        counter(
                "bdr.switchovers",
                "Changes to another server",
                now -> now.switchovers().count());
        counter(
                "bdr.switchovers.lossy",
                "Switchovers that are known to have left transactions behind",
                now -> now.switchovers().lossy());
        counter(
                "bdr.switchover.sessions.moved",
                "Sessions that went on to a new server",
                now -> now.switchovers().sessionsMoved());
        counter(
                "bdr.switchover.sessions.closed",
                "Sessions that a switchover closed",
                now -> now.switchovers().sessionsClosed());
        seconds("bdr.last.switchover.timestamp", "When the last switchover ended", now -> {
            Switchover last = now.switchovers().last();
            return epoch(last == null ? null : last.time());
        });
        seconds("bdr.last.switchover.pause", "How long it paused writes", now -> {
            Switchover last = now.switchovers().last();
            return (last == null ? Duration.ZERO : last.handover().paused()).toMillis() / MILLIS_PER_SECOND;
        });
    }

    /** Replaces the two series whose labels change. */
    void refresh() {
        BackendStatus now = status.get();
        InetSocketAddress inUse = now.snapshot().server();
        if (inUse != null) {
            only(
                    server,
                    Tags.of(
                            "name",
                            now.name().toString(),
                            "address",
                            Address.of(inUse).toString()));
        }
        Switchover last = now.switchovers().last();
        if (last != null) {
            only(
                    switchover,
                    Tags.of("from", last.handover().from().toString())
                            .and("to", last.handover().to().toString())
                            .and("reason", last.handover().why()));
        }
    }

    private static void only(MultiGauge gauge, Tags labels) {
        gauge.register(List.of(MultiGauge.Row.of(labels, () -> 1)));
    }

    private void counter(String name, String description, ToDoubleFunction<BackendStatus> value) {
        FunctionCounter.builder(name, status, source -> value.applyAsDouble(source.get()))
                .description(description)
                .register(registry);
    }

    private void seconds(String name, String description, ToDoubleFunction<BackendStatus> value) {
        Gauge.builder(name, () -> value.applyAsDouble(status.get()))
                .description(description)
                .baseUnit("seconds")
                .register(registry);
    }

    private static double epoch(@Nullable Instant time) {
        return time == null ? 0 : time.toEpochMilli() / MILLIS_PER_SECOND;
    }
}
