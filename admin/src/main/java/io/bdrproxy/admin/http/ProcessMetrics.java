package io.bdrproxy.admin.http;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The process's CPU and memory. Micrometer's own binders would load JMX, which costs megabytes. */
final class ProcessMetrics {
    private static final Path STATUS = Path.of("/proc/self/status");
    private static final ProcessHandle PROCESS = ProcessHandle.current();

    private ProcessMetrics() {}

    static void bind(MeterRegistry registry) {
        FunctionCounter.builder("process.cpu.seconds", PROCESS, ProcessMetrics::cpuSeconds)
                .description("User and system CPU time")
                .register(registry);
        PROCESS.info()
                .startInstant()
                .ifPresent(start -> Gauge.builder("process.start.time.seconds", start::getEpochSecond)
                        .description("When the process started, since the epoch")
                        .register(registry));
        Runtime runtime = Runtime.getRuntime();
        Gauge.builder("jvm.memory.used.bytes", () -> runtime.totalMemory() - runtime.freeMemory())
                .description("Memory in use, garbage included")
                .tag("area", "heap")
                .register(registry);
        Gauge.builder("jvm.memory.max.bytes", runtime::maxMemory)
                .description("The most memory that may be used")
                .tag("area", "heap")
                .register(registry);
        if (Files.isReadable(STATUS)) {
            Gauge.builder("process.resident.memory.bytes", ProcessMetrics::residentBytes)
                    .description("Resident memory")
                    .register(registry);
        }
    }

    private static double cpuSeconds(ProcessHandle process) {
        return process.info()
                .totalCpuDuration()
                .map(time -> time.toMillis() / 1000.0)
                .orElse(0.0);
    }

    private static double residentBytes() {
        try {
            return Files.readAllLines(STATUS).stream()
                    .filter(line -> line.startsWith("VmRSS:"))
                    .mapToDouble(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1024.0)
                    .findFirst()
                    .orElse(Double.NaN);
        } catch (IOException unreadable) {
            return Double.NaN;
        }
    }
}
