package io.bdrproxy.proxy.screen;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MentionsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SELECT @a                                          | true
            SELECT@a                                           | true
            select get_lock('a', 0)                            | true
            SELECT Last_Insert_Id()                            | true
            SELECT @@IDENTITY                                  | true
            SELECT FOUND_ROWS()                                | true
            SELECT ROW_COUNT()                                 | true
            SELECT @@session.transaction_read_only, @@version  | false
            INSERT INTO user_mail VALUES ('ann@example.test')  | false
            SELECT a_                                          | false
            """)
    void everydayNamesAndAddressesNeedNoCloserLook(String sql, boolean mentions) {
        assertThat(Mentions.ofSessionState(Unpooled.wrappedBuffer(sql.getBytes(US_ASCII)), 0, sql.length()))
                .isEqualTo(mentions);
    }
}
