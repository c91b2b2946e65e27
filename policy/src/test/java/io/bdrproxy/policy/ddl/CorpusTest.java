package io.bdrproxy.policy.ddl;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The cases that need no server. The integration tests run all of them, on real ones. */
class CorpusTest {
    /** Statements that hold others, which reach the classifier one by one. */
    private static final Set<String> CONTAINERS =
            Set.of("SELECT 1; DROP TABLE audit", "PREPARE st FROM 'DROP TABLE audit'; EXECUTE st", "CALL p_wipe()");

    private static List<String[]> rows(String file) throws IOException {
        return Files.readAllLines(Path.of("src/test/resources/ddl", file)).stream()
                .filter(line -> !line.startsWith("#"))
                .skip(1)
                .map(line -> line.split("\t", -1))
                .toList();
    }

    private static Verdict classify(String[] row) {
        return new Site(row[2].equals("mariadb") ? Site.MARIADB : Site.MYSQL).classify(row[4]);
    }

    private static boolean needsServer(String sql) {
        return sql.contains(" MODIFY ") || sql.contains(" CHANGE id ");
    }

    @Test
    void everySampleGetsItsClass() throws IOException {
        assertThat(rows("verdicts.tsv"))
                .filteredOn(row -> !CONTAINERS.contains(row[4]) && !needsServer(row[4]))
                .hasSizeGreaterThan(180)
                .allSatisfy(row -> {
                    Verdict verdict = classify(row);
                    assertThat(verdict.ddlClass().label()).as(row[4]).isEqualTo(row[0]);
                    assertThat(verdict.reason())
                            .as(row[4])
                            .isNotEqualTo(Rule.NOT_UNDERSTOOD.on("").reason());
                });
    }

    @Test
    void everySpellingMeetsItsRule() throws IOException {
        assertThat(rows("spellings.tsv"))
                .filteredOn(row -> row[3].equals("-") && !needsServer(row[4]))
                .hasSizeGreaterThan(90)
                .allSatisfy(row -> {
                    Verdict verdict = classify(row);
                    assertThat(verdict.uncoordinated())
                            .as(row[4])
                            .isEqualTo(
                                    row[1].equals("-")
                                            ? Verdict.NOT_DDL
                                            : Rule.valueOf(row[1])
                                                    .on(verdict.clause())
                                                    .uncoordinated());
                });
    }

    @Test
    void aDroppedColumnIsNeverMissedAfterAnotherClause() throws IOException {
        assertThat(statements())
                .filteredOn(sql -> sql.matches("ALTER TABLE (customers|audit|places|orders) [^#]*"))
                .filteredOn(sql -> !sql.contains("ORDER BY") && !sql.contains("-- ") && !sql.contains("PARTITION"))
                .hasSizeGreaterThan(100)
                .allSatisfy(sql -> assertThat(new Site(Site.MARIADB)
                                .classify(sql + ", DROP bio")
                                .ddlClass())
                        .as(sql)
                        .isEqualTo(DdlClass.NON_REPLICABLE));
    }

    @Test
    void aDamagedStatementGetsAVerdictAndQuotesNoString() throws IOException {
        var random = new Random(1);
        List<String> statements = statements();
        List<String> words = new ArrayList<>(List.of("(", ")", ",", ";", "'secret'", "`", ".", "USING", "END"));
        statements.forEach(sql -> words.addAll(split(sql)));
        for (int round = 0; round < 40_000; round++) {
            List<String> damaged = new ArrayList<>(split(statements.get(random.nextInt(statements.size()))));
            int place = random.nextInt(damaged.size());
            String word = words.get(random.nextInt(random.nextBoolean() ? 9 : words.size()));
            switch (random.nextInt(3)) {
                case 0 -> damaged.add(place, word);
                case 1 -> damaged.set(place, word);
                default -> damaged.subList(place, damaged.size()).clear();
            }
            String sql = String.join(" ", damaged);

            Verdict verdict = new Site(random.nextBoolean() ? Site.MYSQL : Site.MARIADB).classify(sql);

            if (!sql.contains("`")
                    && sql.chars().filter(letter -> letter == '\'').count() == 2) {
                assertThat(verdict.clause()).as(sql).doesNotContain("secret");
            }
        }
    }

    private static List<String> split(String sql) {
        return List.of(sql.split(" |(?=[(),])|(?<=[(),])", -1));
    }

    private static List<String> statements() throws IOException {
        List<String> statements = new ArrayList<>();
        rows("verdicts.tsv").forEach(row -> statements.add(row[4]));
        rows("spellings.tsv").forEach(row -> statements.add(row[4]));
        DefaultExpressionTest.SHAPES.forEach(
                shape -> statements.add("ALTER TABLE t ADD c INT DEFAULT (" + shape.replace("?", "day") + ")"));
        return statements;
    }
}
