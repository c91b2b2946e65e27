package io.bdrproxy.cluster.topology;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PositionTest {
    private static final String UUID = "3e11fa47-71ca-11e1-9e33-c80aa9429562";

    @Test
    void mySqlSetsSubtractAsSetsDo() {
        var random = new Random(3);
        for (int round = 0; round < 5_000; round++) {
            BitSet old = some(random);
            BitSet next = some(random);
            BitSet lacked = (BitSet) old.clone();
            lacked.andNot(next);

            assertThat(Position.MySql.parse(text(old)).lackedBy(Position.MySql.parse(text(next))))
                    .contains(text(lacked));
        }
    }

    @Test
    void mySqlKeepsOriginsAndTagsApart() {
        String other = UUID.replace('3', 'b');
        var old = Position.MySql.parse(UUID + ":1-9:blue:1-3:7,\n" + other + ":1-4");

        assertThat(old.lackedBy(Position.MySql.parse(UUID + ":1-9:red:1-9,\n" + UUID.replace('3', 'c') + ":1-9")))
                .contains(UUID + ":blue:1-3:7," + other + ":1-4");
        assertThat(old.lackedBy(old)).contains("");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            caught up                      | 0-1-9       | ''    | 0-1-9        | 0-1-9 | ''
            it logs no replicated updates  | 0-7-2,0-1-9 | 0-7-2 | ''           | 0-1-9 | ''
            promoted, and written to since | 0-1-9       | ''    | 0-1-9,0-2-30 | 0-1-9 | ''
            behind                         | 0-1-9       | ''    | 0-1-6        | 0-1-6 | after 0-1-6 up to 0-1-9
            promoted early, and overtook   | 0-1-9       | ''    | 0-1-6,0-2-30 | 0-1-6 | after 0-1-6 up to 0-1-9
            lacks a domain                 | 0-1-9,5-1-2 | ''    | 0-1-9        | 0-1-9 | up to 5-1-2
            a replica that is further on   | ''          | 0-1-9 | ''           | 0-3-20 | ''
            """)
    void mariaDbComparesEachDomainsLast(
            String name, String oldLogged, String oldApplied, String logged, String applied, String lacked) {
        assertThat(Position.MariaDb.parse(oldLogged, oldApplied).lackedBy(Position.MariaDb.parse(logged, applied)))
                .contains(lacked);
    }

    @Test
    void withoutGtidsOfOneKindThereIsNothingToCompare() {
        Position mySql = Position.MySql.parse(UUID + ":1");
        Position mariaDb = Position.MariaDb.parse("0-1-1", "");

        assertThat(mySql.lackedBy(new Position.Unknown())).isEmpty();
        assertThat(new Position.Unknown().lackedBy(mySql)).isEmpty();
        assertThat(mySql.lackedBy(mariaDb)).isEmpty();
        assertThat(mariaDb.lackedBy(mySql)).isEmpty();
    }

    private static BitSet some(Random random) {
        var set = new BitSet();
        random.ints(random.nextInt(150), 1, 64).forEach(set::set);
        return set;
    }

    private static String text(BitSet set) {
        var text = new StringBuilder();
        for (int first = set.nextSetBit(0); first >= 0; first = set.nextSetBit(set.nextClearBit(first))) {
            int last = set.nextClearBit(first) - 1;
            text.append(':').append(first).append(last == first ? "" : "-" + last);
        }
        return set.isEmpty() ? "" : UUID + text;
    }
}
