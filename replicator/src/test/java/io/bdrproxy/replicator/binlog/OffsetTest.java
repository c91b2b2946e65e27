package io.bdrproxy.replicator.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class OffsetTest {
    private static final long FOUR_GIGABYTES = 1L << 32;

    @Test
    void aFileMayPassFourGigabytes() {
        assertThat(new Offset(1, FOUR_GIGABYTES - 100).advancedTo(50)).isEqualTo(new Offset(1, FOUR_GIGABYTES + 50));
        assertThat(new Offset(1, Integer.MAX_VALUE).advancedTo(Integer.MIN_VALUE))
                .isEqualTo(new Offset(1, 1L << 31));
    }

    @Test
    void anEarlierPlaceIsNotTakenForOneFourGigabytesOn() {
        assertThat(new Offset(1, 900).advancedTo(126)).isEqualTo(new Offset(1, 900));
    }

    @Test
    void filesGoByNumberAndNotByName() {
        assertThat(Offset.of("db.east-bin.1000000", 4)).isGreaterThan(Offset.of("db.east-bin.999999", 5_000));
    }
}
