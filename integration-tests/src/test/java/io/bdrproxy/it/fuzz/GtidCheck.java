package io.bdrproxy.it.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.cluster.gtid.Gtid;
import io.bdrproxy.cluster.gtid.GtidPosition;
import java.util.List;
import java.util.stream.Stream;

/** Two positions, with a bar between them, are read back as they are written, and their arithmetic is that of sets. */
final class GtidCheck {
    private GtidCheck() {}

    static void run(Input input) {
        String[] texts = (new String(input.rest(), UTF_8) + "|").split("\\|", -1);
        GtidPosition one;
        GtidPosition other;
        try {
            one = GtidPosition.parse(texts[0]);
            other = GtidPosition.parse(texts[1]);
        } catch (IllegalArgumentException refused) {
            return;
        }
        GtidPosition only = one.without(other);
        GtidPosition both = one.within(other);
        for (GtidPosition position : List.of(one, other, only, both)) {
            assertThat(GtidPosition.parse(position.toString())).isEqualTo(position);
        }
        for (Gtid gtid : Stream.concat(edges(one), edges(other)).toList()) {
            assertThat(only.contains(gtid)).isEqualTo(one.contains(gtid) && !other.contains(gtid));
            assertThat(both.contains(gtid)).isEqualTo(one.contains(gtid) && other.contains(gtid));
            assertThat(one.with(gtid).contains(gtid)).isTrue();
        }
    }

    private static Stream<Gtid> edges(GtidPosition position) {
        return position.ranges().entrySet().stream()
                .flatMap(origin -> origin.getValue().stream()
                        .flatMap(range -> Stream.of(range.first() - 1, range.first(), range.last(), range.last() + 1))
                        .filter(number -> number > 0 && number < Long.MAX_VALUE)
                        .map(number -> new Gtid.MySql(origin.getKey(), number)));
    }
}
