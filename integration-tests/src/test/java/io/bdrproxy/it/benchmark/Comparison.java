package io.bdrproxy.it.benchmark;

import io.bdrproxy.it.benchmark.Bench.Sample;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Runs loads on the relays in turn, round after round, so that a slow spell of the machine hits all alike. */
record Comparison(String title, Unit unit) {
    Table take(Bench bench, List<Load> loads) throws Exception {
        Table table = new Table(
                title,
                "Load",
                "HAProxy CPU, " + unit.timeUnit,
                "bdr-proxy CPU, " + unit.timeUnit,
                "CPU ratio (range)",
                "Direct, " + unit.plural + "/s",
                "bdr-proxy, " + unit.plural + "/s",
                "Rate ratio (range)");
        for (Load load : bench.plan.chosen(loads)) {
            System.err.println(title + ": " + load.name());
            Map<Route, Load> turns = new LinkedHashMap<>();
            turns.put(bench.haproxy, load);
            turns.put(bench.proxy, load);
            if (load instanceof Sysbench sysbench && sysbench.tls()) {
                turns.put(bench.decrypting(), sysbench.plain());
            }
            bench.warmUp(bench.proxy, load);
            double direct = sample(bench, bench.direct, load).rate();
            Map<Route, List<Sample>> samples =
                    inTurn(bench.plan, turns.keySet(), route -> sample(bench, route, turns.get(route)));
            List<Sample> ours = samples.remove(bench.proxy);
            samples.forEach((peer, theirs) -> {
                boolean blind = peer.equals(bench.haproxy);
                table.add(
                        blind ? load.name() : "the same, beside an HAProxy that decrypts and encrypts",
                        unit.time(Series.of(theirs, Sample::growthPerUnit).median()),
                        unit.time(Series.of(ours, Sample::growthPerUnit).median()),
                        ratio(ours, theirs, Sample::growthPerUnit),
                        blind ? direct : "",
                        blind ? Series.of(ours, Sample::rate).median() : "",
                        blind ? ratio(ours, theirs, Sample::rate) : "");
            });
        }
        return table;
    }

    private Sample sample(Bench bench, Route route, Load load) throws Exception {
        return bench.sample(route, load, unit, new CpuClock(route.pid())::nanos);
    }

    interface Sampler {
        Sample take(Route route) throws Exception;
    }

    /** A sample of each route in each round, in rotating order. */
    static Map<Route, List<Sample>> inTurn(Plan plan, Collection<Route> routes, Sampler sampler) throws Exception {
        List<Route> order = new ArrayList<>(routes);
        Map<Route, List<Sample>> samples = new LinkedHashMap<>();
        for (int round = 0; round < plan.rounds(); round++) {
            for (Route route : order) {
                samples.computeIfAbsent(route, key -> new ArrayList<>()).add(sampler.take(route));
            }
            Collections.rotate(order, 1);
        }
        return samples;
    }

    /** Ours over theirs within each round: the median, the lowest and the highest. */
    static String ratio(List<Sample> ours, List<Sample> theirs, ToDoubleFunction<Sample> figure) {
        Series ratios = Series.of(
                IntStream.range(0, ours.size()).boxed().toList(),
                round -> figure.applyAsDouble(ours.get(round)) / figure.applyAsDouble(theirs.get(round)));
        return "%.2fx (%.2f to %.2f)".formatted(ratios.median(), ratios.lowest(), ratios.highest());
    }
}
