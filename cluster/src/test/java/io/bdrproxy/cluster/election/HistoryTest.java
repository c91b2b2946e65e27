package io.bdrproxy.cluster.election;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.cluster.gtid.Gtid;
import org.junit.jupiter.api.Test;

class HistoryTest {
    private static final String A = "aaaaaaaa-0000-0000-0000-000000000000";
    private static final String B = "bbbbbbbb-0000-0000-0000-000000000000";

    private static History of(String text) {
        return History.parse(text);
    }

    @Test
    void joinsAndComparesMySqlSets() {
        History both = of(A + ":1-3").plus(of(A + ":5," + B + ":1"));
        assertThat(both).hasToString(A + ":1-3:5," + B + ":1");
        assertThat(both.holds(of(A + ":2-3"))).isTrue();
        assertThat(of(A + ":1-5").without(both)).hasToString(A + ":4");
        assertThat(History.EMPTY.plus(both)).isEqualTo(both).isEqualTo(both.plus(History.EMPTY));
    }

    @Test
    void aServersTaggedTransactionsAreItsOwn() {
        History history = of(A + ":1-3:tag:1," + B + ":1");
        assertThat(history.from(A)).hasToString(A + ":1-3:tag:1");
        assertThat(history.strays(History.EMPTY, A, B)).hasToString(B + ":1");
    }

    @Test
    void keepsMariaDbsLastFromEachServerInEachDomain() {
        assertThat(of("0-2-9,0-1-5,1-1-2,0-2-7,")).hasToString("0-1-5,0-2-9,1-1-2");
        assertThat(of("0-2-9").holds(of("0-1-5"))).isTrue();
        assertThat(of("0-2-9").holds(of("1-1-2"))).isFalse();
    }

    @Test
    void aHigherNumberOnMariaDbDoesNotHideAStray() {
        History site = of("0-1-5,0-2-9");
        assertThat(of("0-1-6").strays(site, "2", "1"))
                .as("a former master's tail")
                .hasToString("0-1-6");
        assertThat(of("0-2-9,0-3-4").strays(site, "2", "3"))
                .as("a replica's own write")
                .hasToString("0-3-4");
        assertThat(of("0-1-5,0-2-12").strays(site, "2", "3").isEmpty()).isTrue();
        assertThat(site.includes(Gtid.parse("0-1-6"))).isFalse();
    }

    @Test
    void aMasterThatWasFilledFromADumpExplainsEarlierMasters() {
        assertThat(of("0-1-5,0-2-7").strays(of("0-2-9"), "2", "3").isEmpty()).isTrue();
    }
}
