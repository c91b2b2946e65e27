package io.bdrproxy.admin.http;

import io.bdrproxy.cluster.agent.Agent;
import io.bdrproxy.cluster.consul.Cluster;
import io.bdrproxy.cluster.election.Report;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What this process knows from Consul, and what its agent decides. */
public record ElectionMetrics(
        String site, Cluster cluster, @Nullable Agent agent) implements MeterBinder {
    @Override
    public void bindTo(MeterRegistry meters) {
        flag(
                meters,
                "bdr.consul.reachable",
                "1 if Consul answers",
                () -> cluster.failure().isEmpty());
        flag(
                meters,
                "bdr.consul.document.valid",
                "1 if the cluster document in Consul is the one in force",
                () -> cluster.document().problem().isEmpty());
        flag(
                meters,
                "bdr.site.has.master",
                "1 if Consul, as last read, names a master for this site",
                () -> cluster.appointment(site).address() != null);
        Agent own = agent;
        if (own == null) {
            return;
        }
        flag(meters, "bdr.agent.master", "1 if the agent's server is master", () -> is(own, Report.State.MASTER));
        flag(
                meters,
                "bdr.agent.kept.out",
                "1 if the agent's server may not replicate from its site",
                () -> is(own, Report.State.KEPT_OUT));
        flag(
                meters,
                "bdr.agent.semi.synchronous",
                "1 if the commits of the agent's server wait for a replica",
                () -> own.status().semiSynchronous());
        for (String decision : own.status().decisions().keySet()) {
            FunctionCounter.builder(
                            "bdr.agent.decisions",
                            own,
                            counted -> counted.status().decisions().getOrDefault(decision, 0L))
                    .description("Steps that the agent has taken; the log has the reason for each")
                    .tag("decision", decision)
                    .register(meters);
        }
    }

    private static boolean is(Agent agent, Report.State state) {
        Report report = agent.status().report();
        return report != null && report.state() == state;
    }

    private static void flag(MeterRegistry meters, String name, String description, BooleanSupplier value) {
        Gauge.builder(name, () -> value.getAsBoolean() ? 1 : 0)
                .description(description)
                .register(meters);
    }
}
