package io.bdrproxy.cluster.gtid;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Transactions' numbers from one origin, with both ends. Lists of them rise, and have a gap between neighbours. */
public record Range(long first, long last) {
    static Range parse(String text) {
        int dash = text.indexOf('-');
        var range = new Range(
                Notation.number(dash < 0 ? text : text.substring(0, dash)), Notation.number(text.substring(dash + 1)));
        if (range.last < range.first) {
            throw new IllegalArgumentException("the range '" + text + "' ends before it begins");
        }
        return range;
    }

    /** Takes them in any order, overlapping or not. */
    static List<Range> join(List<Range> ranges) {
        Range[] sorted = ranges.toArray(Range[]::new);
        Arrays.sort(sorted, Comparator.comparingLong(Range::first));
        int count = 0;
        for (Range range : sorted) {
            if (count > 0 && range.first - 1 <= sorted[count - 1].last) {
                sorted[count - 1] = new Range(sorted[count - 1].first, Math.max(sorted[count - 1].last, range.last));
            } else {
                sorted[count++] = range;
            }
        }
        return List.of(Arrays.copyOf(sorted, count));
    }

    static List<Range> subtract(List<Range> wanted, List<Range> held) {
        List<Range> rest = new ArrayList<>();
        int next = 0;
        for (Range range : wanted) {
            long from = range.first;
            while (from <= range.last) {
                if (next == held.size() || held.get(next).first > range.last) {
                    rest.add(new Range(from, range.last));
                    break;
                }
                Range cover = held.get(next);
                if (cover.last < from) {
                    next++;
                    continue;
                }
                if (cover.first > from) {
                    rest.add(new Range(from, cover.first - 1));
                }
                from = cover.last + 1;
            }
        }
        return List.copyOf(rest);
    }

    @Override
    public String toString() {
        return first == last ? Long.toString(first) : first + "-" + last;
    }
}
