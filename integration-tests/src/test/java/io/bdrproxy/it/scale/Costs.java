package io.bdrproxy.it.scale;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshSite;
import io.bdrproxy.it.harness.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Compares what each job costs at a tenth of the size and at the whole. It goes by the processor time of the servers and
 * the program together, which a busy machine does not stretch as it does the clock.
 */
final class Costs {
    /** Caches fit the smaller size better. What is quadratic exceeds this fivefold. */
    private static final int TOLERANCE = 2;
    /** Compilers, collectors and idle polling. */
    private static final Duration NOISE = Duration.ofSeconds(2);

    interface Job {
        void run() throws Exception;
    }

    private record Cost(Duration elapsed, Duration servers, Duration program) {
        Duration processor() {
            return servers.plus(program);
        }

        @Override
        public String toString() {
            return "%7.2f s (CPU: servers %6.2f, program %6.2f)"
                    .formatted(elapsed.toMillis() / 1e3, servers.toMillis() / 1e3, program.toMillis() / 1e3);
        }
    }

    private final List<Database> servers;
    private final List<Proxy> proxies;
    private final Map<String, Cost> ofATenth = new HashMap<>();
    private final List<String> excesses = new ArrayList<>();

    Costs(List<Database> servers, List<Proxy> proxies) {
        this.servers = servers;
        this.proxies = proxies;
    }

    static Costs of(Mesh mesh) {
        return new Costs(
                mesh.sites().stream().map(MeshSite::database).toList(),
                mesh.sites().stream().map(MeshSite::proxy).toList());
    }

    /** For a job that may grow with the size. The first call with a name is the tenth, and the second the whole. */
    void linear(String name, Job job) throws Exception {
        measure(name, 10, job);
    }

    /** For a job that has nothing to do with the size. */
    void constant(String name, Job job) throws Exception {
        measure(name, 1, job);
    }

    void assertInProportion() {
        assertThat(excesses).as("jobs that grow too fast").isEmpty();
    }

    private void measure(String name, int growth, Job job) throws Exception {
        Map<Long, Duration> serversBefore = clocks(serverIds());
        Map<Long, Duration> programBefore = clocks(programIds());
        long start = System.nanoTime();
        job.run();
        var cost = new Cost(
                Duration.ofNanos(System.nanoTime() - start),
                since(serversBefore, serverIds()),
                since(programBefore, programIds()));
        System.out.printf("%-45s %s%n", name, cost);
        Cost tenth = ofATenth.putIfAbsent(name, cost);
        if (tenth != null
                && cost.processor()
                                .compareTo(tenth.processor()
                                        .multipliedBy((long) growth * TOLERANCE)
                                        .plus(NOISE))
                        > 0) {
            excesses.add(name + ": " + tenth + ", then " + cost);
        }
    }

    private List<Long> serverIds() {
        return servers.stream()
                .flatMap(server -> server.server().pid().stream().boxed())
                .toList();
    }

    private List<Long> programIds() {
        return proxies.stream().map(proxy -> proxy.process().pid()).toList();
    }

    /** A process that was restarted meanwhile counts from its start. */
    private static Duration since(Map<Long, Duration> before, List<Long> ids) {
        return clocks(ids).entrySet().stream()
                .map(clock -> clock.getValue().minus(before.getOrDefault(clock.getKey(), Duration.ZERO)))
                .reduce(Duration.ZERO, Duration::plus);
    }

    private static Map<Long, Duration> clocks(List<Long> ids) {
        return ids.stream()
                .flatMap(id -> ProcessHandle.of(id).stream())
                .collect(Collectors.toMap(
                        ProcessHandle::pid,
                        process -> process.info().totalCpuDuration().orElseThrow()));
    }
}
