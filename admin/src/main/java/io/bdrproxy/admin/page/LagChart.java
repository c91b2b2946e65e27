package io.bdrproxy.admin.page;

import static io.bdrproxy.admin.page.Element.tag;
import static java.util.stream.Collectors.joining;

import io.bdrproxy.admin.page.LagHistory.Sample;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** One link's lag against time. The drawing stretches to its box, so its labels stand outside it. */
final class LagChart {
    private static final int WIDTH = 600;
    private static final int HEIGHT = 100;
    private static final Duration GAP = Duration.ofSeconds(10);
    private static final double[] SCALES = {1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21_600, 86_400};

    private LagChart() {}

    static Element of(List<Sample> samples, Instant now) {
        Instant start = now.minus(LagHistory.SPAN);
        List<Sample> known = samples.stream()
                .filter(sample ->
                        !Double.isNaN(sample.seconds()) && !sample.time().isBefore(start))
                .toList();
        double peak = known.stream().mapToDouble(Sample::seconds).max().orElse(Double.NaN);
        double scale =
                Arrays.stream(SCALES).filter(step -> !(step < peak)).findFirst().orElse(peak);

        Element drawing = tag("svg")
                .with("viewBox", "0 0 " + WIDTH + " " + HEIGHT)
                .with("preserveAspectRatio", "none")
                .with("role", "img")
                .with("aria-label", "The highest lag was " + Figures.span(peak))
                .add(tag("path", "grid")
                        .with("d", "M0 0H" + WIDTH + "M0 " + HEIGHT / 2 + "H" + WIDTH + "M0 " + HEIGHT + "H" + WIDTH));
        for (List<Sample> stretch : stretches(known)) {
            String line = stretch.stream()
                    .map(sample -> x(sample, start) + " " + Figures.coordinate(HEIGHT * (1 - sample.seconds() / scale)))
                    .collect(joining(" L", "M", "h0"));
            drawing.add(
                    tag("path", "area").with("d", line + "V" + HEIGHT + "H" + x(stretch.getFirst(), start) + "Z"),
                    tag("path", "curve").with("d", line));
        }
        return tag("div", "chart")
                .add(
                        tag("div", "levels")
                                .add(
                                        tag("span").text(Figures.span(scale)),
                                        tag("span").text("0")),
                        drawing,
                        tag("div", "times")
                                .add(
                                        tag("span").text(LagHistory.SPAN.toMinutes() + " min ago"),
                                        tag("span").text("peak " + Figures.span(peak)),
                                        tag("span").text("now")));
    }

    private static String x(Sample sample, Instant start) {
        double share = Duration.between(start, sample.time()).toMillis() / (double) LagHistory.SPAN.toMillis();
        return Figures.coordinate(WIDTH * Math.min(1, share));
    }

    /** No line is drawn across a time of which nothing is known. */
    private static List<List<Sample>> stretches(List<Sample> samples) {
        List<List<Sample>> stretches = new ArrayList<>();
        for (Sample sample : samples) {
            if (stretches.isEmpty()
                    || stretches.getLast().getLast().time().plus(GAP).isBefore(sample.time())) {
                stretches.add(new ArrayList<>());
            }
            stretches.getLast().add(sample);
        }
        return stretches;
    }
}
