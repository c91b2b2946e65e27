package io.bdrproxy.admin.page;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The lag of each link into this site over the last minutes. It is kept in memory only. */
final class LagHistory {
    static final Duration SPAN = Duration.ofMinutes(5);

    /** The lag is NaN if it was not known. */
    record Sample(Instant time, double seconds) {}

    private final Map<String, Deque<Sample>> bySource = new HashMap<>();

    synchronized void add(String source, Sample sample) {
        bySource.computeIfAbsent(source, absent -> new ArrayDeque<>()).add(sample);
        Instant oldest = sample.time().minus(SPAN);
        bySource.values()
                .forEach(samples -> samples.removeIf(old -> old.time().isBefore(oldest)
                        || old.time().isAfter(sample.time().plus(SPAN))));
        bySource.values().removeIf(Deque::isEmpty);
    }

    synchronized List<Sample> of(String source) {
        return List.copyOf(bySource.getOrDefault(source, new ArrayDeque<>()));
    }
}
