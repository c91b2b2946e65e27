package io.bdrproxy.it.links;

import static io.bdrproxy.it.harness.Queries.execute;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.table.Mapping;
import io.bdrproxy.replicator.table.RowKey;
import io.bdrproxy.replicator.table.Table;
import io.bdrproxy.replicator.value.Change;
import io.bdrproxy.replicator.value.Decoded;
import io.bdrproxy.replicator.value.Row;
import io.bdrproxy.replicator.write.Pipe;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Two keys have one digest exactly when the server calls them equal, and the locking read finds them by their index. */
class RowKeysIT {
    private static final List<String> TEXTS = List.of(
            "", " ", "a", "A", "a ", "a  ", " a", "á", "Á", "a\u0301", "a\u00A0", "a\t", "a\0", "a\1", "ä", "ae", "AE",
            "æ", "ß", "ss", "s", "ch", "Ch", "cH", "CH", "c", "c\1h", "h", "ll", "aa", "å", "i", "I", "ı", "İ", "v",
            "w", "😀", "😢", "表", "ａ", "abc", "abcd", "ABCe", "ábcf", "ab", "ab ", "ab  x", "a%c", "a%cd", "a\\c",
            "a\\cd", "a_cd", "'", "\u200B", "ßx", "ssx", "ssy");

    private static final List<String> COMMON = List.of(
            "utf8mb4_general_ci",
            "utf8mb4_bin",
            "utf8mb4_unicode_ci",
            "utf8mb4_unicode_520_ci",
            "utf8mb4_czech_ci",
            "utf8mb4_danish_ci",
            "utf8mb4_turkish_ci",
            "latin1_swedish_ci",
            "latin1_german2_ci",
            "latin1_bin",
            "latin2_czech_cs",
            "gbk_chinese_ci",
            "utf16_general_ci",
            "utf16_bin");
    private static final List<String> MYSQL = List.of(
            "utf8mb4_0900_ai_ci",
            "utf8mb4_0900_as_ci",
            "utf8mb4_0900_as_cs",
            "utf8mb4_0900_bin",
            "utf8mb4_cs_0900_ai_ci");
    private static final List<String> MARIADB = List.of(
            "utf8mb4_general_nopad_ci",
            "utf8mb4_nopad_bin",
            "utf8mb4_uca1400_ai_ci",
            "utf8mb4_uca1400_as_ci",
            "utf8mb4_uca1400_as_cs",
            "utf8mb4_uca1400_ai_cs",
            "utf8mb4_uca1400_nopad_as_cs");

    @EachKind
    void digestsAgreeWithTheUniqueIndex(ServerKind kind) throws Exception {
        try (var copier = new Copier(kind)) {
            List<String> wrong = new ArrayList<>();
            for (String collation : Stream.concat(
                            COMMON.stream(), (copier.pipe.server().mariaDb() ? MARIADB : MYSQL).stream())
                    .toList()) {
                for (String prefix : collation.matches(".*(general_ci|0900_ai_ci|unicode_ci|4_bin)")
                        ? List.of("", "(3)")
                        : List.of("")) {
                    check(copier, collation, prefix, wrong);
                }
            }
            assertThat(wrong).isEmpty();
        }
    }

    private static void check(Copier copier, String collation, String prefix, List<String> wrong)
            throws SQLException, Stop {
        String name = collation + prefix.length();
        String column = "(n INT, k VARCHAR(20) COLLATE " + collation;
        copier.create(name, column + ")", column + ", PRIMARY KEY (k" + prefix + "))", false);
        Table table = copier.table(name);
        String values = IntStream.range(0, TEXTS.size())
                .mapToObj(i -> "(" + i + ", " + Pipe.text(TEXTS.get(i)) + ")")
                .collect(joining(","));
        List<Row> rows = copier.log("INSERT INTO " + name + " VALUES " + values).stream()
                .flatMap(decoded -> decoded.changes().stream())
                .map(Change::after)
                .toList();
        List<RowKey> keys = copier.keys.of(table, rows);

        // The index keeps the first of each class of equal keys, and lists the others in its row.
        execute(
                copier.target,
                "ALTER TABLE " + name + " ADD others VARCHAR(300) NOT NULL DEFAULT ''",
                "INSERT INTO " + name + " (n, k) VALUES " + values
                        + " ON DUPLICATE KEY UPDATE others = CONCAT(others, ',', VALUES(n))");
        Set<String> byServer = new TreeSet<>(Queries.column(copier.target, "SELECT CONCAT(n, others) FROM " + name));
        Set<String> byDigest = new TreeSet<>(IntStream.range(0, rows.size())
                .boxed()
                .collect(Collectors.groupingBy(keys::get, Collectors.mapping(String::valueOf, joining(","))))
                .values());
        if (!byServer.equals(byDigest)) {
            wrong.add(name + ": the server has " + only(byServer, byDigest) + ", the digests "
                    + only(byDigest, byServer));
        }
        for (int i = 0; i < rows.size() && !prefix.isEmpty(); i++) {
            if (!copier.keys.of(table, copier.lock(table, List.of(rows.get(i)))).equals(List.of(keys.get(i)))) {
                wrong.add(name + ": the locking read misses " + table.describeKey(rows.get(i)));
            }
        }
        assertThat(copier.lock(table, rows)).as(name).hasSameSizeAs(byServer);
        copier.pipe.ask("COMMIT");
    }

    private static List<String> only(Set<String> classes, Set<String> others) {
        return classes.stream()
                .filter(members -> !others.contains(members))
                .map(members -> Stream.of(members.split(","))
                        .map(n -> "'" + TEXTS.get(Integer.parseInt(n)) + "'")
                        .collect(joining("=")))
                .toList();
    }

    @EachKind
    void aDigestOutlivesWideningAndNamesItsTable(ServerKind kind) throws Exception {
        try (var copier = new Copier(kind)) {
            String narrow =
                    "(a INT, b DECIMAL(4,1), c VARCHAR(5), d DATETIME, e VARBINARY(9), PRIMARY KEY (a, b, c, d, e(2)))";
            copier.create("t", narrow, false);
            copier.create("u", narrow, false);
            Decoded logged = copier.log(
                            "INSERT INTO t VALUES (1, 10, 'é', '2020-01-10', 'abc'), (1, 10, 'é', '2020-01-10', 'Ab')")
                    .getFirst();
            Row row = logged.changes().getFirst().after();
            List<RowKey> before = copier.keys.of(
                    copier.table("t"), List.of(row, logged.changes().getLast().after()));
            assertThat(before)
                    .doesNotHaveDuplicates()
                    .doesNotContainAnyElementsOf(copier.keys.of(copier.table("u"), List.of(row)));

            execute(
                    copier.target,
                    "ALTER TABLE t ADD z INT FIRST, MODIFY a BIGINT, MODIFY b DECIMAL(9,3), MODIFY c VARCHAR(99), MODIFY d DATETIME(3)",
                    "INSERT INTO t VALUES (0, 1, 10, 'E ', '2020-01-10', 'x'), (0, 1, 10, 'É', '2020-01-10', 'abz')");
            copier.tables.forget();
            Table table = copier.table("t");
            Row mapped = Mapping.ofKey(logged.layout(), table)
                    .orElseThrow()
                    .map(logged.changes().getFirst())
                    .after();
            assertThat(new io.bdrproxy.replicator.table.Keys(copier.pipe)
                            .of(table, copier.lock(table, List.of(mapped))))
                    .containsExactly(before.getFirst());
        }
    }

    /** A scan would lock every row, and stop the site's own writers. */
    @EachKind
    void onlyTheWantedRowsAreLocked(ServerKind kind) throws Exception {
        try (var copier = new Copier(kind)) {
            int count = 0;
            for (String key : List.of(
                    "PRIMARY KEY (a)",
                    "PRIMARY KEY (b)",
                    "PRIMARY KEY (b, a)",
                    "PRIMARY KEY (b(4))",
                    "UNIQUE (a, b)")) {
                if (key.contains("(4)") && kind == ServerKind.MARIADB) {
                    // Its optimiser scans for so many prefixes.
                    continue;
                }
                String name = "t" + count++;
                copier.create(
                        name,
                        "(a INT NOT NULL, b VARCHAR(9) CHARACTER SET latin1 NOT NULL, v INT, " + key + ")",
                        false);
                String values = IntStream.range(1000, 2100)
                        .mapToObj(i -> "(" + i + ", '" + i + "x', 0)")
                        .collect(joining(","));
                List<Row> rows = copier.copy("INSERT INTO " + name + " VALUES " + values).stream()
                        .map(Change::after)
                        .toList();
                List<Row> most = rows.subList(0, 1090);
                assertThat(copier.lock(copier.table(name), most)).hasSameSizeAs(most);
                copier.writer.delete(copier.table(name), most);
                copier.pipe.flush();
                assertThat(Queries.column(copier.target, "SELECT v FROM " + name + " FOR UPDATE SKIP LOCKED"))
                        .as(key)
                        .hasSizeBetween(8, 10);
                copier.pipe.ask("COMMIT");
            }
        }
    }
}
