package io.bdrproxy.replicator.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RespellingTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {"b":1.50,"a":null}     | {"a": null, "b": 1.5}   | true
        [0.9743389999999999]    | [0.974339]              | true
        1234567890123456789012  | 1.234567890123457e21    | true
        [0.974339000001]        | [0.974339]              | false
        9007199254740993        | 9007199254740992        | false
        ["0.9743389999999999"]  | ["0.974339"]            | false
        ["a b"]                 | ["ab"]                  | false
        [1]                     | [1, 2]                  | false
        {                       | {}                      | false
        """)
    void onlyWhatMySqlDoesIsExplained(String one, String other, boolean explained) {
        assertThat(Respelling.explains(one.getBytes(UTF_8), other.getBytes(UTF_8)))
                .isEqualTo(explained);
        assertThat(Respelling.explains(other.getBytes(UTF_8), one.getBytes(UTF_8)))
                .isEqualTo(explained);
    }
}
