package io.bdrproxy.plugins.rewrite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bdrproxy.plugin.Answer;
import io.bdrproxy.plugin.DdlResult;
import io.bdrproxy.plugin.Failure;
import io.bdrproxy.plugin.Origin;
import io.bdrproxy.plugin.Setup;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the plugin decides before it looks at the target. */
class ColumnRewriteTest {
    private static final String UNSAFE = "ALTER TABLE t MODIFY a INT UNIQUE";

    private static Answer answer(int code, String message, String statement, String sqlMode) throws SQLException {
        return new ColumnRewrite()
                .onDdl(new DdlResult(
                        new Origin("old", "0-1-5", Instant.EPOCH),
                        "shop",
                        statement,
                        sqlMode,
                        List.of(),
                        Optional.of(new Failure(code, message, Optional.empty(), 1)),
                        () -> {
                            throw new SQLException("it has looked");
                        }));
    }

    @ParameterizedTest
    @CsvSource({
        "1845, '', true",
        "1846, '', true",
        "8200, '', true",
        "1105, Unsupported modify column: length 50 is less, true",
        "1105, out of memory, false",
        "1064, unsupported modify column, false"
    })
    void itTakesOnlyRefusalsToChangeAColumn(int code, String message, boolean taken) throws SQLException {
        assertThat(answer(code, message, UNSAFE, "") instanceof Answer.Decline).isEqualTo(taken);
    }

    @Test
    void quotesAndCommentsAreReadInTheSourcesMode() throws SQLException {
        String statement = "ALTER TABLE t COMMENT 'a\\', MODIFY a INT UNIQUE -- '";
        assertThat(answer(1845, "", statement, "")).isEqualTo(Answer.notMine());
        assertThat(answer(1845, "", statement, "NO_BACKSLASH_ESCAPES")).isInstanceOf(Answer.Decline.class);
        assertThat(answer(1845, "", "ALTER TABLE t FORCE /* , MODIFY a INT */", ""))
                .isEqualTo(Answer.notMine());
        assertThat(answer(1845, "", "ALTER TABLE t MODIFY a INT /*!80000 , DROP b */", ""))
                .isInstanceOf(Answer.Decline.class);
        assertThatThrownBy(() -> answer(1845, "", "ALTER TABLE \"t\\\" MODIFY \"unique\" INT", "ANSI_QUOTES"))
                .hasMessage("it has looked");
    }

    @Test
    void aBadSettingIsNamed() {
        assertThatThrownBy(() -> new ColumnRewrite().init(new Setup("new", "old", Map.of("chunk_rows", "0"))))
                .hasMessageContaining("chunk_rows must be");
        assertThatThrownBy(() -> new ColumnRewrite().init(new Setup("new", "old", Map.of("rows", "5"))))
                .hasMessageContaining("rows is unknown");
    }
}
