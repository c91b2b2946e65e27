package io.bdrproxy.proxy.screen;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.policy.lex.CharacterSet;
import io.bdrproxy.policy.lex.Dialect;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.role.MigrationHistory;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class HistoryWritesTest {
    private static final Dialect DIALECT =
            new Dialect.Fixed(new ServerVersion(true, 101119), "ANSI_QUOTES", CharacterSet.UTF8MB4);

    @Test
    void picksOutWritesToTheHistoryTablesAndNoOthers() {
        for (String shape : List.of(
                "INSERT INTO ~ (a) VALUES (1)",
                "/* x */ insert low_priority ignore into`my-db` . `~`values(1)",
                "UPDATE größe.~ SET a = 1",
                "DELETE /* (all) */ FROM \"s\".\"~\"",
                "REPLACE -- it\n~ SET a = 1",
                "INSERT /*!50000 IGNORE */ INTO ~ SELECT 1",
                "SET STATEMENT max_statement_time=1 FOR DELETE FROM ~ WHERE a")) {
            for (String table :
                    List.of("flyway_schema_history", "DATABASECHANGELOG", "DATABASECHANGELOGLOCK", "orders")) {
                String sql = shape.replace("~", table);
                boolean history = MigrationHistory.TABLES.contains(table.toLowerCase(Locale.ROOT));
                assertThat(guarded(sql)).as(sql).isEqualTo(history);
                assertThat(guarded("DO 1; " + sql)).as("after another, %s", sql).isEqualTo(history);
                assertThat(MigrationHistory.writtenBy(Sql.of(sql, DIALECT)).isPresent())
                        .as(sql)
                        .isEqualTo(history);
            }
        }
    }

    @Test
    void leavesReadsAndDataAlone() {
        assertThat(List.of(
                        "SELECT * FROM flyway_schema_history FOR UPDATE",
                        "INSERT INTO t VALUES ('flyway_schema_history')",
                        "UPDATE t SET name = \"databasechangelog\"",
                        "INSERT INTO t VALUES ('a; insert it; update `')"))
                .noneMatch(HistoryWritesTest::guarded);
        assertThat(MigrationHistory.writtenBy(Sql.of("INSERT INTO copy SELECT * FROM flyway_schema_history", DIALECT)))
                .isEmpty();
    }

    private static boolean guarded(String sql) {
        ByteBuf bytes = Unpooled.wrappedBuffer(sql.getBytes(UTF_8));
        return Screen.startsGuarded(bytes, 0, bytes.writerIndex(), false, true)
                || Screen.afterSemicolons(bytes, 0, bytes.writerIndex(), false, true) == Screen.Finding.GUARDED;
    }
}
