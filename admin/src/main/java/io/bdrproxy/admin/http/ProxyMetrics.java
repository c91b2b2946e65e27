package io.bdrproxy.admin.http;

import io.bdrproxy.proxy.leg.CloseCause;
import io.bdrproxy.proxy.stats.ProxyStats;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Locale;

/** The proxy's counts. Labels come from enums, never from a client. */
final class ProxyMetrics {
    private static final String DDL = "DDL statements that the role matrix judged";

    private ProxyMetrics() {}

    static void bind(ProxyStats stats, MeterRegistry registry) {
        Gauge.builder("bdr.sessions", stats::openSessions)
                .description("Open client connections")
                .register(registry);
        for (CloseCause cause : CloseCause.values()) {
            FunctionCounter.builder("bdr.sessions.closed", stats, all -> all.closedSessions(cause))
                    .description("Client connections that have ended")
                    .tag("cause", cause.label())
                    .tag("by", cause.party().name().toLowerCase(Locale.ROOT))
                    .register(registry);
        }
        FunctionCounter.builder("bdr.commands", stats, ProxyStats::commands)
                .description("Commands from clients")
                .register(registry);
        FunctionCounter.builder("bdr.commands.inspected", stats, ProxyStats::inspectedCommands)
                .description("Commands that were read in full, since they might change the schema")
                .register(registry);
        FunctionCounter.builder("bdr.ddl", stats, ProxyStats::allowedDdl)
                .description(DDL)
                .tag("decision", "allowed")
                .register(registry);
        FunctionCounter.builder("bdr.ddl", stats, ProxyStats::refusedDdl)
                .description(DDL)
                .tag("decision", "refused")
                .register(registry);
    }
}
