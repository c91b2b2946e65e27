package io.bdrproxy.admin.page;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LiteralsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            ALTER TABLE t2 ADD c VARCHAR(40) DEFAULT 'it''s' COMMENT "x" | ALTER TABLE t2 ADD c VARCHAR(40) DEFAULT ? COMMENT ?
            ADD c DECIMAL(10, 2) DEFAULT (-4.5e3 + 0xFF + x'AB')        | ADD c DECIMAL(10, 2) DEFAULT (-?.? + ? + x?)
            CREATE /* secret */ TABLE `a'b` (c INT) -- secret           | CREATE TABLE `a'b` (c INT)
            CREATE VIEW v AS SELECT /*!50001 'secret', */ 1             | CREATE VIEW v AS SELECT ?, ?
            SELECT /*M! '*/ secret' */ c                                | SELECT ? c
            SELECT 'C:\\', 'secret'                                     | SELECT ? …
            SELECT 'a\\' secret', c                                     | SELECT ? …
            CREATE FUNCTION f() LANGUAGE JAVASCRIPT AS $$ secret $$     | CREATE FUNCTION f() LANGUAGE JAVASCRIPT AS ?
            ALTER TABLE t COMMENT 'cut off in the sec                   | ALTER TABLE t COMMENT ?
            """)
    void onlyNamesAndKeywordsRemain(String sql, String shown) {
        assertThat(Literals.hide(sql)).isEqualTo(shown);
    }

    @Test
    void aLongStatementIsCutShort() {
        assertThat(Literals.hide("SELECT " + "c, ".repeat(30_000)))
                .hasSizeLessThan(500)
                .endsWith("…");
    }
}
