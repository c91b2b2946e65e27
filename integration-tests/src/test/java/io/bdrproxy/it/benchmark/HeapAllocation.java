package io.bdrproxy.it.benchmark;

import com.sun.tools.attach.VirtualMachine;
import io.bdrproxy.it.benchmark.Bench.Sample;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/** Heap allocated per relayed query, by all threads: the last row shows what the proxy's timers account for. */
final class HeapAllocation {
    private HeapAllocation() {}

    static Table take(Bench bench) throws Exception {
        Path agent = writeAgent(bench.scratch.directory().resolve("agent.jar"));
        Path answer = bench.scratch.directory().resolve("allocated");
        Table table = new Table("Heap allocated", "Load", "Queries", "Bytes per second", "Bytes per query");
        VirtualMachine machine = VirtualMachine.attach(Long.toString(bench.proxy.pid()));
        try {
            Callable<Long> allocated = () -> {
                machine.loadAgent(agent.toString(), answer.toString());
                return Long.parseLong(Files.readString(answer));
            };
            // The first call loads classes, which takes long enough to spoil a sample.
            allocated.call();
            for (Load load : bench.plan.chosen(Sysbench.oltp())) {
                System.err.println("Heap allocated: " + load.name());
                bench.warmUp(bench.proxy, load);
                Sample sample = bench.sample(bench.proxy, load, Unit.QUERY, allocated);
                table.add(load.name(), sample.work(), sample.growth() / sample.seconds(), sample.growthPerUnit());
            }
            long before = allocated.call();
            Thread.sleep(bench.plan.sample());
            table.add(
                    "idle",
                    0,
                    (allocated.call() - before) * 1000.0 / bench.plan.sample().toMillis(),
                    "");
        } finally {
            machine.detach();
        }
        return table;
    }

    private static Path writeAgent(Path file) throws IOException {
        String name = AllocationAgent.class.getName();
        String entry = name.replace('.', '/') + ".class";
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().putValue("Agent-Class", name);
        try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(file), manifest);
                InputStream code = AllocationAgent.class.getResourceAsStream("/" + entry)) {
            jar.putNextEntry(new JarEntry(entry));
            code.transferTo(jar);
        }
        return file;
    }
}
