package io.bdrproxy.cluster.gtid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GtidPositionTest {
    private static final String A = "3e11fa47-71ca-11e1-9e33-c80aa9429562";
    private static final String B = "b0000000-71ca-11e1-9e33-c80aa9429562";

    @Test
    void mySqlPositionsBehaveAsSets() {
        var random = new Random(4);
        List<Gtid> all = Stream.of(A, A + ":blue", B)
                .flatMap(origin -> IntStream.rangeClosed(1, 8).mapToObj(number -> Gtid.parse(origin + ":" + number)))
                .toList();
        for (int round = 0; round < 2_000; round++) {
            List<Gtid> one = random.ints(random.nextInt(60), 0, all.size())
                    .mapToObj(all::get)
                    .toList();
            List<Gtid> other = random.ints(random.nextInt(12), 0, all.size())
                    .mapToObj(all::get)
                    .toList();
            GtidPosition position = of(one);

            assertThat(all.stream().filter(position::contains)).hasSameElementsAs(one);
            assertThat(position.containsAll(of(other))).isEqualTo(one.containsAll(other));
            assertThat(position.within(of(other)))
                    .isEqualTo(of(one.stream().filter(other::contains).toList()));
            assertThat(GtidPosition.parse(position.toString()))
                    .isEqualTo(position)
                    .hasSameHashCodeAs(position);
        }
    }

    @Test
    void whatAClientPrintsIsReadAndWrittenAsTheServerWould() {
        String pasted = " " + B.toUpperCase(Locale.ROOT) + ":7:1-3:4,\\n" + A + ":Blue:2,\r\n" + A + ":1-5\n";

        assertThat(GtidPosition.parse(pasted)).hasToString(A + ":1-5:blue:2," + B + ":1-4:7");
        assertThat(GtidPosition.parse("10-1-18446744073709551615, 2-4294967295-5"))
                .hasToString("2-4294967295-5,10-1-18446744073709551615");
        assertThat(GtidPosition.parse(" \n")).isEqualTo(GtidPosition.EMPTY).hasToString("");
    }

    @Test
    void mariaDbPositionsGoByDomain() {
        GtidPosition position = GtidPosition.parse("0-1-9,1-1-4,2-1-1");

        assertThat(position.with(Gtid.parse("1-2-5"))).hasToString("0-1-9,1-2-5,2-1-1");
        assertThat(position.within(GtidPosition.parse("0-2-7,1-2-30,3-1-1"))).hasToString("0-2-7,1-1-4");
        assertThat(position.containsAll(GtidPosition.parse("0-2-8,1-1-4"))).isTrue();
        assertThat(Stream.of("0-1-10", "0-2-9", "3-1-1").map(Gtid::parse)).noneMatch(position::contains);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            binlog.000002:157 | is not a server's UUID
            @                 | is not a GTID
            @:                | is not a transaction's number
            @:0               | counts from 1
            @:1-              | is not a transaction's number
            @:5-3             | ends before it begins
            @:1:blue          | 'blue' is not a transaction's number
            @:red:blue:1      | 'blue' is not a transaction's number
            @:1 @:2           | is not a transaction's number
            0-1               | is not a GTID
            0-1-x             | is not a GTID
            0-1-5,0-2-6       | domain 0 stands twice
            0-1-5,@:1         | mixes
            """)
    void aFaultIsNamed(String text, String fault) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> GtidPosition.parse(text.replace("@", A)))
                .withMessageContaining(fault);
    }

    private static GtidPosition of(List<Gtid> gtids) {
        return gtids.stream().reduce(GtidPosition.EMPTY, GtidPosition::with, (one, other) -> other);
    }
}
