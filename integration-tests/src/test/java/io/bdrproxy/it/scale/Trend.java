package io.bdrproxy.it.scale;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * Gauges over a run. The first third is the warm-up. A leak raises a gauge's floor, while work in progress only adds
 * peaks, so the lowest reading of the last third is compared with the lowest of the middle one.
 */
final class Trend {
    static final int FEWEST_SAMPLES = 6;

    private final Map<Gauge, List<Long>> readings = new EnumMap<>(Gauge.class);

    void add(Map<Gauge, Long> sample) {
        sample.forEach((gauge, value) ->
                readings.computeIfAbsent(gauge, first -> new ArrayList<>()).add(value));
    }

    List<Gauge> rising() {
        return readings.keySet().stream()
                .filter(gauge -> floor(gauge, 2) - floor(gauge, 1) > gauge.noise)
                .toList();
    }

    private long floor(Gauge gauge, int third) {
        List<Long> all = readings.get(gauge);
        assertThat(all).hasSizeGreaterThanOrEqualTo(FEWEST_SAMPLES);
        return Collections.min(all.subList(all.size() * third / 3, all.size() * (third + 1) / 3));
    }

    @Override
    public String toString() {
        return readings.keySet().stream()
                .map(gauge -> "%-30s floors %,9d %,9d %,9d, peak %,9d%n"
                        .formatted(
                                gauge.title,
                                floor(gauge, 0),
                                floor(gauge, 1),
                                floor(gauge, 2),
                                Collections.max(readings.get(gauge))))
                .collect(joining());
    }
}
