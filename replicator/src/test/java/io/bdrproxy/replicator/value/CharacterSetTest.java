package io.bdrproxy.replicator.value;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CharacterSetTest {
    @Test
    void theGeneralCollationsOfMariaDbElevenAreKnown() {
        assertThat(CharacterSet.ofCollation(579)).hasValue(CharacterSet.UTF8MB3);
        assertThat(CharacterSet.ofCollation(611)).hasValue(CharacterSet.UTF8MB4);
    }
}
