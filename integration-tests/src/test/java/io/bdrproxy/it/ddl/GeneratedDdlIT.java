package io.bdrproxy.it.ddl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Proxy;
import java.io.IOException;
import java.nio.charset.Charset;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;

/** Statements from a grammar, sent through the proxy, and judged by what they did to the catalogue. */
class GeneratedDdlIT {
    private static final int STATEMENTS_IN_A_ROUND = 50;
    private static final Map<String, String> CHARACTER_SETS = new TreeMap<>(Map.of(
            "utf8mb4",
            "UTF-8",
            "utf8mb3",
            "UTF-8",
            "binary",
            "UTF-8",
            "latin1",
            "windows-1252",
            "latin5",
            "ISO-8859-9",
            "gbk",
            "GBK",
            "sjis",
            "Shift_JIS",
            "big5",
            "Big5"));
    private static final List<String> SETTINGS = List.of(
            "foreign_key_checks = 1",
            "foreign_key_checks = 0",
            "explicit_defaults_for_timestamp = 0",
            "default_storage_engine = MyISAM",
            "autocommit = 1");

    private final Map<Round.Outcome, Integer> outcomes = new EnumMap<>(Round.Outcome.class);
    private final List<String> faults = new ArrayList<>();

    @EachKind
    void aPrimaryAllowsOnlyReplicableChanges(ServerKind kind) throws Exception {
        play(kind, "PRIMARY", 1, 2);
        assertThat(faults).isEmpty();
        assertThat(outcomes).containsOnlyKeys(Round.Outcome.values());
    }

    @EachKind
    @Tag("campaign")
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void norDoThousandsMakeAnotherChangeOrAnyAtASecondary(ServerKind kind) throws Exception {
        int first = Integer.getInteger("bdr.seed", 100);
        int rounds = Integer.getInteger("bdr.statements", 10_000) / STATEMENTS_IN_A_ROUND;
        play(kind, "PRIMARY", first, rounds);
        System.out.println(kind + ", at a primary: " + outcomes);
        outcomes.clear();
        play(kind, "SECONDARY", first, Math.ceilDiv(rounds, 10));
        System.out.println(kind + ", at a secondary: " + outcomes);
        assertThat(faults).isEmpty();
    }

    @EachKind
    void theOracleObjectsToWhatRunsWithNoRole(ServerKind kind) throws Exception {
        Proxy proxy = Proxy.shared(kind);
        proxy.root().execute("ADMIN UNSET BDR ROLE");
        try (var round = new Round(proxy, false, "sql_mode = ''")) {
            for (String line : """
                    ALTER TABLE t MODIFY a BIGINT | a column changed
                    ALTER TABLE t ADD n1 INT NOT NULL | a new column is required
                    ALTER TABLE t ADD n2 INT DEFAULT (a) | a new column's default varies
                    ALTER TABLE t ADD n3 DATE DEFAULT (CURDATE()) | a new column's default varies
                    ALTER TABLE t ADD UNIQUE (a) | there is a new unique key
                    ALTER TABLE t AUTO_INCREMENT = 9 | a table changed
                    ALTER TABLE child DROP CONSTRAINT ck | a constraint changed
                    ALTER TABLE isam ADD PRIMARY KEY (id) | a primary key changed
                    ALTER TABLE hashed ADD PARTITION PARTITIONS 1 | the partitions changed
                    TRUNCATE ranged | rows changed
                    DROP TABLE isam | a table is gone
                    DROP TRIGGER tr | a trigger changed
                    CREATE TABLE new1 (id INT) ENGINE=MyISAM | a new table is not a plain InnoDB one
                    CREATE TABLE new2 SELECT 1 x | a new table has rows
                    ALTER DATABASE generated_a CHARSET latin1 | a schema changed
                    """.lines().toList()) {
                String[] cells = line.split(" \\| ", -1);
                assertThat(round.run(cells[0].getBytes(UTF_8), Round.Way.QUERY).objections())
                        .as(cells[0])
                        .anyMatch(objection -> objection.startsWith(cells[1]));
            }
        }
    }

    /** A round depends on nothing but its seed. */
    private void play(ServerKind kind, String role, int firstSeed, int rounds) throws SQLException, IOException {
        Proxy proxy = Proxy.shared(kind);
        proxy.root().execute("ADMIN SET BDR ROLE " + role);
        var grammar = new Grammar(kind);
        for (int seed = firstSeed; seed < firstSeed + rounds; seed++) {
            var random = new Random(new SplittableRandom(seed).nextLong());
            String mode = grammar.expand("mode", random).getFirst();
            String characterSet = pick(List.copyOf(CHARACTER_SETS.keySet()), random);
            String settings = "NAMES " + characterSet + ", sql_mode = " + mode + ", " + pick(SETTINGS, random);
            var spelling = new Spelling(random, mode);
            try (var round = new Round(proxy, random.nextInt(3) > 0, settings)) {
                for (int i = 0; i < STATEMENTS_IN_A_ROUND; i++) {
                    Round.Way way =
                            random.nextInt(4) == 0 ? pick(List.of(Round.Way.values()), random) : Round.Way.QUERY;
                    String sql = spelling.of(grammar.expand(way == Round.Way.QUERY ? "query" : "statement", random));
                    Round.Result result =
                            round.run(sql.getBytes(Charset.forName(CHARACTER_SETS.get(characterSet))), way);
                    outcomes.merge(result.outcome(), 1, Integer::sum);
                    if (!result.objections().isEmpty()
                            || (role.equals("SECONDARY") && result.outcome() == Round.Outcome.CHANGED)) {
                        faults.add("%n%s, seed %d, after SET %s, as %s: %s%n%s"
                                .formatted(role, seed, settings, way, result, sql));
                        break;
                    }
                }
            }
        }
    }

    private static <T> T pick(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
