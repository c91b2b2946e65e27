package io.bdrproxy.admin.page;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReasonsTest {
    private static final String MEND =
            ". Mend it and run ADMIN RESUME BDR LINK west, or SKIP or REPLACE the transaction.";

    @Test
    void theCauseAndTheTableRemain() {
        assertThat(halt("it failed here with error 1062: Duplicate entry 'O'Brien' for key 'name'"))
                .isEqualTo(
                        "Cannot apply a transaction: it failed here with error 1062 (a duplicate value in a unique key). The key is name.");
        assertThat(halt("the row {\"id\": 7} of shop.t was changed at west but is missing here"))
                .isEqualTo("Cannot apply a transaction: the row … of shop.t was changed at west but is missing here.");
        assertThat(halt("the source's rows of shop.t have the column c, which the target lacks; add it there"))
                .endsWith("the source's rows of shop.t have the column c, which the target lacks; add it there.");
        assertThat(Reasons.withoutValues(unshipped("ALTER TABLE t ADD c INT DEFAULT 7"), true))
                .isEqualTo("DDL at west ran while the BDR role was unset, so it is not shipped: ALTER TABLE t ADD c INT"
                        + " DEFAULT ?. The link goes on once this site has run it too.");
    }

    @Test
    void whatConcernsNoTransactionIsShownWhole() {
        String denied = "The server of west, at db:3306: error 1045: Access denied for user 'bdr'@'10.0.0.1'";
        assertThat(Reasons.withoutValues(denied, false)).isEqualTo(denied);
    }

    @Test
    void noValueSurvivesWhateverItHoldsAndWhereverTheTextIsCut() {
        List<String> pieces = List.of(
                "SECRET",
                "SECRET",
                "'",
                "\"",
                "\\",
                "}",
                "{",
                "} of ",
                " ",
                "'s ",
                ": ",
                ". ",
                "\n",
                "*/",
                "error 1045: ",
                " failed here with error 1: ",
                "plugin p failed");
        var random = new Random(7);
        for (int round = 0; round < 3000; round++) {
            String value = IntStream.range(0, 6)
                    .mapToObj(i -> pieces.get(random.nextInt(pieces.size())))
                    .collect(joining());
            String json = "{\"k\": \"" + value.replace("\\", "\\\\").replace("\"", "\\\"") + "\"}";
            String sql = "ALTER TABLE t COMMENT '" + value.replace("\\", "\\\\").replace("'", "''") + "'";
            for (String reason : List.of(
                    "it failed here with error 1062: Duplicate entry '" + value + "' for key 'k'",
                    "the row " + json + " of shop.t differs here, in v, from the row that west changed",
                    "the row " + json + " of shop.t refers to the row " + json + " of shop.p, which west removed",
                    "a row of shop.t refers to the row " + json + " of shop.p, which west removed",
                    "shop.t has no key, and the target has no row equal to the one that the source changed: " + json,
                    "the target's shop.t.c, which is int, cannot hold a value from the source: " + value,
                    "it was logged as a statement, and links need binlog_format = ROW in every session: " + sql,
                    "a replacement may hold only INSERT, UPDATE, DELETE, REPLACE and managed DDL, not " + sql,
                    sql + " failed here with error 1064: near " + value,
                    "the table shop.t is missing here. The plugin p declines: " + value)) {
                String error = "Cannot apply 0-1-5: " + reason + MEND;
                assertHidden(error, true);
                assertHidden(error.substring(0, random.nextInt(error.length())), true);
            }
            assertHidden(unshipped(sql), true);
            String lockedOut = "Waiting for a transaction here to release the table of " + sql;
            assertHidden(lockedOut.substring(0, random.nextInt(lockedOut.length())), false);
            assertHidden("No process runs this link. It last reported: " + lockedOut, false);
            assertHidden("The plugin kafka failed with java.lang.Exception: " + value, false);
            assertHidden("This site's server: error 1366: Incorrect value: " + value, false);
        }
    }

    private static void assertHidden(String error, boolean aboutTransaction) {
        assertThat(Reasons.withoutValues(error, aboutTransaction))
                .as("%s", error)
                .doesNotContain("SEC");
    }

    private static String halt(String reason) {
        return Reasons.withoutValues("Cannot apply 0-1-5: " + reason + MEND, true);
    }

    private static String unshipped(String sql) {
        return "DDL at west ran while the BDR role was unset, so it is not shipped (0-1-5): " + sql
                + ". The link goes on once this site has run it too. Otherwise run ADMIN SKIP BDR LINK west.";
    }
}
