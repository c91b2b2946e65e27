package io.bdrproxy.replicator.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What MySQL does to JSON text as it reads it: it orders keys, changes the spacing, and misses a long number by a few bits. */
public final class Respelling {
    private static final Pattern PIECE =
            Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"|(-?\\d[\\d.eE+-]*)|\\S", Pattern.DOTALL);
    private static final Pattern INTEGER = Pattern.compile("-?\\d+");
    private static final int UNITS_IN_LAST_PLACE = 4;

    private Respelling() {}

    /** Whether two values, each a text or a {@link Json} value, differ by no more than that. They need not be JSON. */
    public static boolean explains(byte[] one, byte[] other) {
        try {
            Matcher ours = pieces(one);
            Matcher theirs = pieces(other);
            while (ours.find()) {
                if (!theirs.find()
                        || !(ours.group().equals(theirs.group()) || areClose(ours.group(1), theirs.group(1)))) {
                    return false;
                }
            }
            return !theirs.find();
        } catch (IllegalArgumentException notJson) {
            return false;
        }
    }

    private static Matcher pieces(byte[] value) {
        return PIECE.matcher(new String(Json.text(Json.ofText(Json.text(value))), UTF_8));
    }

    private static boolean areClose(@Nullable String one, @Nullable String other) {
        if (one == null
                || other == null
                || (INTEGER.matcher(one).matches() && INTEGER.matcher(other).matches())) {
            return false;
        }
        double number = Double.parseDouble(one);
        return Math.abs(number - Double.parseDouble(other)) <= UNITS_IN_LAST_PLACE * Math.ulp(number);
    }
}
