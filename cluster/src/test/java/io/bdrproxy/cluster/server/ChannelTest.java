package io.bdrproxy.cluster.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChannelTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            replicate_wild_ignore_table | ''                  | true
            replicate_wild_ignore_table | \\_bdr.%            | false
            replicate_wild_ignore_table | logs.%,_bdr.%       | false
            replicate_wild_ignore_table | \\_bdr.site         | true
            replicate_wild_ignore_table | \\_bdr.s%           | true
            replicate_ignore_db         | logs,_bdr           | false
            replicate_ignore_db         | logs                | true
            replicate_do_db             | shop                | false
            replicate_do_db             | shop,_bdr           | true
            replicate_do_table          | shop.orders         | false
            replicate_wild_do_table     | shop.%              | false
            replicate_wild_do_table     | %.%                 | true
            """)
    void aFilterDecidesWhetherTheStateIsCopied(String filter, String rules, boolean copies) {
        assertThat(new Channel("", true, "", "", Map.of(filter, rules)).copiesState())
                .isEqualTo(copies);
    }

    @Test
    void aRuleThatAsksForTheStateOutranksOneThatIgnoresIt() {
        var filters = Map.of("replicate_wild_do_table", "%.%", Channel.WILD_IGNORE, "\\_bdr.%");

        assertThat(new Channel("", true, "", "", filters).copiesState()).isTrue();
    }
}
