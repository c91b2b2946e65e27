package io.bdrproxy.proxy.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.policy.lex.CharacterSet;
import io.bdrproxy.policy.lex.Dialect;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.policy.lex.Sql;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ForcedReadOnlyTest {
    private static final Dialect DIALECT = new Dialect.Fixed(ServerVersion.parse("8.4.2"), "", CharacterSet.UTF8MB4);

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            set session transaction read only                  | true
            /* pool */ SET SESSION TRANSACTION READ WRITE;     | true
            SET autocommit = 1, @@session.tx_read_only = 0     | true
            select @@session.transaction_read_only             | true
            SET tx_read_only = 0, @a = writes()                | false
            SET tx_read_only = 0, @a = NEXT VALUE FOR s        | false
            SELECT @@transaction_read_only FROM a_view         | false
            SET SESSION TRANSACTION READ WRITE; SELECT 1       | false
            SET PASSWORD = 'read'                              | false
            START TRANSACTION READ WRITE                       | false
            """)
    void onlyAStatementThatCanCallNothingRunsInTheSessionsOwnMode(String sql, boolean expected) {
        assertThat(ForcedReadOnly.isAboutMode(Sql.of(sql, DIALECT))).isEqualTo(expected);
    }
}
