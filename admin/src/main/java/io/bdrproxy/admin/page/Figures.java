package io.bdrproxy.admin.page;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;

/** Numbers and times as the page writes them. */
final class Figures {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("HH:mm:ss").withZone(ZoneOffset.UTC);
    private static final DateTimeFormatter DAY =
            DateTimeFormatter.ofPattern("uuuu-MM-dd").withZone(ZoneOffset.UTC);

    private Figures() {}

    static String coordinate(double value) {
        return Double.toString(Math.round(value * 10) / 10.0);
    }

    /** Seconds, of which NaN means that they are not known. */
    static String span(double seconds) {
        if (Double.isNaN(seconds)) {
            return "–";
        }
        if (seconds < 0.9995) {
            return seconds == 0 ? "0 s" : Math.max(1, Math.round(seconds * 1000)) + " ms";
        }
        if (seconds < 100) {
            return (seconds < 9.95 ? coordinate(seconds).replace(".0", "") : Long.toString(Math.round(seconds))) + " s";
        }
        if (seconds < 6000) {
            return Math.round(seconds / 60) + " min";
        }
        return seconds < 172_800 ? Math.round(seconds / 3600) + " h" : Math.round(seconds / 86_400) + " days";
    }

    /** In UTC, as in the log; with the day, unless that is today. */
    static Element time(Instant time, Instant now) {
        String day = DAY.format(time);
        return Element.tag("time")
                .with("datetime", time.truncatedTo(ChronoUnit.SECONDS).toString())
                .text((day.equals(DAY.format(now)) ? "" : day + " ") + TIME.format(time));
    }
}
