package io.bdrproxy.policy.lint;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.policy.lex.ServerVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/** The integration tests hold the proxy to these same labels, on real servers. */
class CorpusAgreementTest {
    private static final Map<String, ServerVersion> SERVERS =
            Map.of("mysql", Scripted.MYSQL, "mariadb", Scripted.MARIADB);

    private final SoftAssertions softly = new SoftAssertions();
    private final Set<String> undecided = new TreeSet<>();
    private int cases;

    private static String read(String file) throws IOException {
        return Files.readString(Path.of("src/test/resources/ddl", file));
    }

    private static List<String[]> rows(String file) throws IOException {
        return read(file)
                .lines()
                .filter(line -> !line.startsWith("#"))
                .skip(1)
                .map(line -> line.split("\t", -1))
                .toList();
    }

    private void check(String servers, String setup, String sql, String label) {
        SERVERS.forEach((name, server) -> {
            if (servers.contains(name) || servers.equals("both") || servers.equals("none")) {
                var script = new Scripted(server);
                script.take(setup);
                List<String> found = script.take(sql);
                cases++;
                if (!found.isEmpty() && found.stream().allMatch(finding -> finding.startsWith("UNDECIDED"))) {
                    undecided.add(sql);
                } else {
                    softly.assertThat(!found.isEmpty())
                            .as("%s on %s: %s", sql, name, found)
                            .isEqualTo(label.equals("nonreplicable"));
                }
            }
        });
    }

    private static String setup(String column) {
        return column.equals("-") ? "" : ";" + column;
    }

    @Test
    void samplesAndSpellings() throws IOException {
        String base = read("base.sql");
        rows("verdicts.tsv").forEach(row -> check(row[2], base, row[4], row[0]));
        rows("spellings.tsv").forEach(row -> check(row[2], base + setup(row[3]), row[4], row[0]));

        softly.assertAll();
        assertThat(cases).isGreaterThan(550);
        assertThat(undecided)
                .containsExactly(
                        "ALTER TABLE absent MODIFY age INT",
                        "CREATE TABLE fresh LIKE absent.absent",
                        "CREATE TABLE fresh LIKE ticket",
                        "CREATE TABLE fresh LIKE v_names");
    }

    @Test
    void redefinitions() throws IOException {
        for (String[] row : rows("redefinitions.tsv")) {
            String table = "CREATE TABLE t (n INT, s VARCHAR(9), c " + row[3] + ") COLLATE latin1_german1_ci";
            check(row[1], table + setup(row[2]), "ALTER TABLE t MODIFY c " + row[4], row[0]);
        }

        softly.assertAll();
        assertThat(cases).isGreaterThan(110);
        assertThat(undecided)
                .containsExactly(
                        "ALTER TABLE t MODIFY c INT AS (n + 2) STORED",
                        "ALTER TABLE t MODIFY c INT AS (n || 1) STORED");
    }

    @Test
    void realWorld() throws IOException {
        String corpus = read("real-world.sql");
        String fixture = corpus.lines()
                .filter(line -> line.startsWith("--   CREATE"))
                .map(line -> line.substring(2))
                .collect(joining(";", "CREATE DATABASE s; USE s;", ""));
        Matcher block = Pattern.compile(
                        "(?ms)^-- case \\d+ ok=(\\S+) class=(\\S+)(?: mariadb=(\\S+))?(.*?)(?=^-- case |\\z)")
                .matcher(corpus);
        while (block.find()) {
            check(block.group(1).contains("mysql84") ? "mysql" : "", fixture, block.group(4), block.group(2));
            check(
                    block.group(1).contains("mariadb") ? "mariadb" : "",
                    fixture,
                    block.group(4),
                    Objects.requireNonNullElse(block.group(3), block.group(2)));
        }

        softly.assertAll();
        assertThat(cases).isGreaterThan(200);
        assertThat(undecided).isEmpty();
    }

    @Test
    void aDamagedStatementBreaksNothing() throws IOException {
        List<String> statements = new ArrayList<>(
                read("base.sql").lines().filter(line -> !line.startsWith("--")).toList());
        rows("verdicts.tsv").forEach(row -> statements.add(row[4]));
        rows("spellings.tsv").forEach(row -> statements.add(row[4]));
        rows("redefinitions.tsv").forEach(row -> statements.add("ALTER TABLE customers MODIFY age " + row[4]));
        statements.add(
                "SET @a = IF ( x , CONCAT ( 'DROP ' , @a ) , CASE WHEN 1 THEN REPLACE ( 'a' , 'b' , '' ) END ) , NAMES latin1");
        List<List<String>> split = statements.stream()
                .map(sql -> List.of(sql.split(" |(?=[(),])|(?<=[(),])", -1)))
                .toList();
        var random = new Random(1);
        for (int round = 0; round < 200; round++) {
            var script = new Scripted(random.nextBoolean() ? Scripted.MYSQL : Scripted.MARIADB);
            script.take(read("base.sql"));
            for (int i = 0; i < 100; i++) {
                List<String> damaged = new ArrayList<>(split.get(random.nextInt(split.size())));
                List<String> other = split.get(random.nextInt(split.size()));
                int place = random.nextInt(damaged.size());
                switch (random.nextInt(3)) {
                    case 0 -> damaged.add(place, other.get(random.nextInt(other.size())));
                    case 1 -> damaged.remove(place);
                    default -> damaged.subList(place, damaged.size()).clear();
                }
                script.take(String.join(" ", damaged));
            }
            script.run.newSession();
            assertThat(script.take("DROP TABLE customers")).containsExactly("REFUSED DROP TABLE customers");
        }
    }
}
