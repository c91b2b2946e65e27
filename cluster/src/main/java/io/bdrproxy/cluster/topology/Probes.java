package io.bdrproxy.cluster.topology;

import java.net.InetAddress;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** Looks at several servers side by side, so that one that hangs delays nothing else. One thread uses it. */
final class Probes {
    private record Probe(Inspector inspector, Poll<Finding> poll) {}

    private final Function<InetAddress, Inspector> inspectors;
    private final Runnable wake;
    private final Map<InetAddress, Probe> probes = new HashMap<>();
    private final Map<InetAddress, Finding> findings = new HashMap<>();

    Probes(Function<InetAddress, Inspector> inspectors, Runnable wake) {
        this.inspectors = inspectors;
        this.wake = wake;
    }

    /** The latest for each watched server that has been heard from, or given up on. */
    Map<InetAddress, Finding> findings() {
        probes.forEach((server, probe) -> {
            Finding finding = probe.poll().take();
            if (finding != null) {
                findings.put(server, finding);
            }
        });
        return Map.copyOf(findings);
    }

    /** Forgets all other servers, starts the looks that are due, and returns when the next one is. */
    long watch(Collection<InetAddress> servers, ToLongFunction<InetAddress> gap, long now) {
        findings.keySet().retainAll(servers);
        probes.forEach((server, probe) -> {
            if (!servers.contains(server)) {
                probe.poll().afterwards(probe.inspector()::close);
            }
        });
        probes.keySet().retainAll(servers);
        long next = Tenure.NEVER;
        for (InetAddress server : servers) {
            Probe probe = probes.computeIfAbsent(server, key -> new Probe(inspectors.apply(key), new Poll<>(wake)));
            long due = probe.poll()
                    .askEvery(
                            gap.applyAsLong(server),
                            now,
                            () -> CompletableFuture.supplyAsync(
                                            () -> probe.inspector().inspect(now), Thread::startVirtualThread)
                                    .exceptionally(fault -> new Finding.Refused(now, fault.toString())));
            next = Math.min(next, due);
        }
        return next;
    }
}
