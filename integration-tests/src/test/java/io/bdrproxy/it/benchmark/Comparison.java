package io.bdrproxy.it.benchmark;

import io.bdrproxy.it.benchmark.Bench.Sample;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Runs loads on the three routes in turn, round after round, so that a slow spell of the machine hits all alike. */
record Comparison(String title, Unit unit) {
    Table take(Bench bench, List<Load> loads) throws Exception {
        Table table = new Table(
                title,
                "Load",
                "HAProxy CPU, " + unit.timeUnit,
                "bdr-proxy CPU, " + unit.timeUnit,
                "CPU ratio (range)",
                "Direct, " + unit.plural + "/s",
                "HAProxy, " + unit.plural + "/s",
                "bdr-proxy, " + unit.plural + "/s",
                "Rate ratio (range)");
        for (Load load : bench.plan.chosen(loads)) {
            System.err.println(title + ": " + load.name());
            Map<Route, List<Sample>> samples = sample(bench, load);
            List<Sample> theirs = samples.get(bench.haproxy);
            List<Sample> ours = samples.get(bench.proxy);
            table.add(
                    load.name(),
                    unit.time(Series.of(theirs, Sample::growthPerUnit).median()),
                    unit.time(Series.of(ours, Sample::growthPerUnit).median()),
                    ratio(ours, theirs, Sample::growthPerUnit),
                    Series.of(samples.get(bench.direct), Sample::rate).median(),
                    Series.of(theirs, Sample::rate).median(),
                    Series.of(ours, Sample::rate).median(),
                    ratio(ours, theirs, Sample::rate));
        }
        return table;
    }

    private Map<Route, List<Sample>> sample(Bench bench, Load load) throws Exception {
        bench.warmUp(bench.proxy, load);
        List<Route> routes = new ArrayList<>(List.of(bench.direct, bench.haproxy, bench.proxy));
        Map<Route, List<Sample>> samples = new HashMap<>();
        for (int round = 0; round < bench.plan.rounds(); round++) {
            for (Route route : routes) {
                samples.computeIfAbsent(route, key -> new ArrayList<>())
                        .add(bench.sample(route, load, unit, new CpuClock(route.pid())::nanos));
            }
            Collections.rotate(routes, 1);
        }
        return samples;
    }

    /** Ours over theirs within each round: the median, the lowest and the highest. */
    private static String ratio(List<Sample> ours, List<Sample> theirs, ToDoubleFunction<Sample> figure) {
        Series ratios = Series.of(
                IntStream.range(0, ours.size()).boxed().toList(),
                round -> figure.applyAsDouble(ours.get(round)) / figure.applyAsDouble(theirs.get(round)));
        return "%.2fx (%.2f to %.2f)".formatted(ratios.median(), ratios.lowest(), ratios.highest());
    }
}
