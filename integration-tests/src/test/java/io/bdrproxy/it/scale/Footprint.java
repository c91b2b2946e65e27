package io.bdrproxy.it.scale;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What the program's process holds at one moment.
 *
 * @param classes the bytes that each class has on the heap
 */
record Footprint(Map<Gauge, Long> gauges, Map<String, Long> classes) {
    /** For {@code BDR_JAVA_OPTS}: the JVM runs as it does for users, but counts its direct memory. */
    static final String JAVA_OPTIONS = "-XX:NativeMemoryTracking=summary";

    private static final Pattern CLASS = Pattern.compile("(?m)^ *\\d+: +\\d+ +(\\d+) +(\\S+)");
    private static final Pattern DIRECT = Pattern.compile("Other \\(reserved=\\d+KB, committed=(\\d+)KB");

    /** Collects the garbage, and measures. */
    static Footprint of(Proxy proxy) throws IOException {
        Running process = proxy.process();
        Path directory = Path.of("/proc", Long.toString(process.pid()));
        Map<Gauge, Long> gauges = new EnumMap<>(Gauge.class);
        // Before the collection, which would close what was left to a cleaner.
        List<Path> descriptors = descriptors(directory);
        gauges.put(Gauge.DESCRIPTORS, (long) descriptors.size());
        gauges.put(Gauge.SCRATCH, scratchBytes(descriptors) / 1024);
        String printed = process.jcmd("GC.class_histogram\nVM.native_memory summary");
        Map<String, Long> classes = new HashMap<>();
        CLASS.matcher(printed)
                .results()
                // The collector plugs gaps with these, where it does not trouble to compact.
                .filter(line -> !line.group(2).contains("jdk.internal.vm.Filler"))
                .forEach(line -> classes.merge(line.group(2), Long.parseLong(line.group(1)), Long::sum));
        assertThat(classes).as(printed).isNotEmpty();
        gauges.put(
                Gauge.HEAP, classes.values().stream().mapToLong(Long::longValue).sum() / 1024);
        gauges.put(Gauge.DIRECT, number(DIRECT, printed));
        String status = Files.readString(directory.resolve("status"));
        gauges.put(Gauge.RESIDENT, number(Pattern.compile("VmRSS:\\s+(\\d+)"), status));
        gauges.put(Gauge.THREADS, number(Pattern.compile("Threads:\\s+(\\d+)"), status));
        return new Footprint(gauges, classes);
    }

    long get(Gauge gauge) {
        return gauges.get(gauge);
    }

    /** The classes that have gained most since then. */
    String growthSince(Footprint earlier) {
        return classes.entrySet().stream()
                .map(entry ->
                        Map.entry(entry.getKey(), entry.getValue() - earlier.classes.getOrDefault(entry.getKey(), 0L)))
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(8)
                .map(entry -> entry.getKey() + " +" + entry.getValue())
                .collect(joining(", "));
    }

    @Override
    public String toString() {
        return gauges.toString();
    }

    private static List<Path> descriptors(Path process) throws IOException {
        try (Stream<Path> open = Files.list(process.resolve("fd"))) {
            return open.toList();
        }
    }

    /** Scratch files have no names, so only their descriptors show them. */
    private static long scratchBytes(List<Path> descriptors) throws IOException {
        long bytes = 0;
        for (Path descriptor : descriptors) {
            try {
                if (Files.readSymbolicLink(descriptor).toString().endsWith(" (deleted)")) {
                    bytes += Files.size(descriptor);
                }
            } catch (NoSuchFileException closedMeanwhile) {
                // It holds nothing now.
            }
        }
        return bytes;
    }

    private static long number(Pattern pattern, String text) {
        Matcher matcher = pattern.matcher(text);
        assertThat(matcher.find()).as("%s in %s", pattern, text).isTrue();
        return Long.parseLong(matcher.group(1));
    }
}
