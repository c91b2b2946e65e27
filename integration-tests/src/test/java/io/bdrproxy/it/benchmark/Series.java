package io.bdrproxy.it.benchmark;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** Repeated measurements of one figure. */
final class Series {
    private final List<Double> values = new ArrayList<>();

    interface Action {
        void run() throws Exception;
    }

    static <T> Series of(List<T> items, ToDoubleFunction<T> figure) {
        Series series = new Series();
        items.forEach(item -> series.add(figure.applyAsDouble(item)));
        return series;
    }

    void add(double value) {
        values.add(value);
    }

    /** Adds the milliseconds that an action takes. */
    void time(Action action) throws Exception {
        long start = System.nanoTime();
        action.run();
        add((System.nanoTime() - start) / 1e6);
    }

    double median() {
        List<Double> sorted = values.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    /** Above 1 if the figure grew as the series went on. */
    double secondHalfOverFirst() {
        return of(values.subList(values.size() / 2, values.size()), value -> value)
                        .median()
                / of(values.subList(0, (values.size() + 1) / 2), value -> value).median();
    }

    double lowest() {
        return Collections.min(values);
    }

    double highest() {
        return Collections.max(values);
    }
}
