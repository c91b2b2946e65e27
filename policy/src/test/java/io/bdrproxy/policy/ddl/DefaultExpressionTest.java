package io.bdrproxy.policy.ddl;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

class DefaultExpressionTest {
    /** Each question mark is an operand. */
    static final List<String> SHAPES = List.of(
            "?",
            "-? + 1",
            "1 MOD ? DIV 2",
            "~? | 1 << 2 ^ 3",
            "NOT ? XOR !1",
            "? <=> 1 && 2 || 3",
            "? IS NOT UNKNOWN",
            "1 NOT BETWEEN 0 AND ?",
            "1 IN (2, ?)",
            "(1, ?) = (1, 2)",
            "'a' LIKE ? ESCAPE '!'",
            "'a' NOT RLIKE ?",
            "BINARY ? COLLATE utf8mb4_bin",
            "? + INTERVAL 1 DAY",
            "'2020-01-01' - INTERVAL ? WEEK",
            "INTERVAL ? QUARTER + DATE '2020-01-01'",
            "DATE_ADD('2020-01-01', INTERVAL (1 + ?) MONTH)",
            "DATE_ADD('2020-01-01', INTERVAL 2 * ? MICROSECOND)",
            "DATE_SUB(TIMESTAMP '2020-01-01 00:00:00', INTERVAL ? DAY_HOUR)",
            "TIMESTAMPDIFF(YEAR, ?, '2020-01-01')",
            "TIMESTAMPADD(SQL_TSI_DAY, 1, ?)",
            "EXTRACT(YEAR FROM ?)",
            "EXTRACT(YEAR_MONTH FROM TIME(?))",
            "YEAR(DATE(?)) + DAY('2020-01-01')",
            "CASE ? WHEN 1 THEN 2 END",
            "CASE WHEN 1 THEN ? ELSE 3 END",
            "CASE WHEN 1 = 2 THEN 2 ELSE ? END + 1",
            "IF(1 < 2 AND 3 > 2, ?, NULL)",
            "CAST(? AS SIGNED INTEGER)",
            "CAST(? AS UNSIGNED)",
            "CAST(? AS DATETIME(3))",
            "CAST(? AS JSON)",
            "CAST(? AS YEAR)",
            "CAST(? AS DECIMAL(5,2))",
            "CAST(? AS CHAR(3) CHARACTER SET latin1)",
            "CAST(? AS CHAR CHARSET latin1)",
            "CONVERT(?, DATE)",
            "CONVERT(?, SIGNED)",
            "CONVERT(CONCAT(?, 1), UNSIGNED INTEGER)",
            "CONVERT(? USING utf8mb4)",
            "CHAR(65, ? USING ascii)",
            "TRIM(LEADING 'x' FROM ?)",
            "TRIM(? FROM 'x')",
            "SUBSTR('abc' FROM 1 FOR ?)",
            "POSITION(? IN 'abc')",
            "LEFT(REPLACE(_latin1'a', x'61', ?), 1e1)",
            "JSON_OBJECT('a', JSON_ARRAY(TRUE, ?))",
            "1 MEMBER OF (?)",
            "JSON_VALUE(?, '$.a' RETURNING SIGNED)",
            "? SOUNDS LIKE 'a'");

    private static final List<String> COLUMNS = List.of(
            "a",
            "`1`",
            "t.a",
            "1e",
            "größe",
            "_a",
            "x",
            "charset",
            "member",
            "sounds",
            "returning",
            "date",
            "datetime",
            "day",
            "end",
            "escape",
            "hour",
            "json",
            "microsecond",
            "minute",
            "month",
            "nchar",
            "quarter",
            "second",
            "signed",
            "time",
            "timestamp",
            "unknown",
            "week",
            "year");

    private static Verdict add(String expression) {
        return new Site(Site.MYSQL).classify("ALTER TABLE t ADD c TEXT DEFAULT (" + expression + ")");
    }

    @ParameterizedTest
    @FieldSource("SHAPES")
    void isReplicableOverConstants(String shape) {
        for (String constant : List.of("7", "EXTRACT(DAY FROM '2020-01-01')")) {
            assertThat(add(shape.replace("?", constant))).as(constant).isEqualTo(Rule.NEW_COLUMN.on("ADD COLUMN c"));
        }
    }

    @ParameterizedTest
    @FieldSource("SHAPES")
    void isNotReplicableOverAColumnWhateverItsName(String shape) {
        assertThat(COLUMNS)
                .filteredOn(column -> add(shape.replace("?", column)).ddlClass() != DdlClass.NON_REPLICABLE)
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "RAND()",
                "UUID ()",
                "`uuid`()",
                "SYSDATE()",
                "CURRENT_DATE",
                "UTC_TIMESTAMP",
                "CURRENT_USER",
                "DATABASE()",
                "@a",
                "@@server_id",
                "?",
                "(SELECT 1)",
                "shop.abs(1)",
                "FROM_UNIXTIME(1)",
                "MONTHNAME('2020-01-01')",
                "NEXT VALUE FOR s",
                "s.nextval",
                "LOAD_FILE('a')"
            })
    void isNotReplicableOverWhatVaries(String operand) {
        assertThat(SHAPES)
                .allSatisfy(shape -> assertThat(add(shape.replace("?", operand)))
                        .isEqualTo(Rule.VARYING_DEFAULT.on("ADD COLUMN c")));
    }

    @Test
    void goesToTheParserOnlyWithinItsLimits() {
        String operand = "'2020-01-01' + INTERVAL 1 DAY";
        int depth = ExpressionGrammar.MAX_DEPTH - 1;
        String nested = "ABS(".repeat(depth) + operand + ")".repeat(depth);

        assertThat(add(nested).ddlClass()).isEqualTo(DdlClass.REPLICABLE);
        assertThat(add("(" + nested + ")")).isEqualTo(Rule.OVERSIZED_DEFAULT.on("ADD COLUMN c"));
        assertThat(add(operand + " + 1".repeat(ExpressionGrammar.MAX_TERMS)))
                .isEqualTo(Rule.OVERSIZED_DEFAULT.on("ADD COLUMN c"));
    }
}
