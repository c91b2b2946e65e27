package io.bdrproxy.admin.lint;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class LintCommandTest {
    private static final String MIGRATION = """
            -- It's a comment; DROP TABLE no
            CREATE TABLE t (
              a INT COMMENT 'Zoë\\'s; DROP TABLE no', # it's another
              `b;` INT
            ) /* and;
            another */ ENGINE=MyISAM;
            INSERT INTO t VALUES ('x;
            DROP TABLE no;'), ("\\\\");
            DELIMITER $$
            CREATE PROCEDURE p() BEGIN DO 1; TRUNCATE t; END$$
            INSERT INTO t VALUES (1); DROP TABLE u$$
            delimiter ;
            CREATE PROCEDURE q() BEGIN IF 1 THEN DROP TABLE no; END IF; END;
            ALTER TABLE t
              ADD c INT,
              DROP a;
            CALL p()""";
    private static final List<String> FINDINGS = List.of(
            "6: refused: CREATE TABLE t ... ENGINE",
            "11: refused: DROP TABLE u",
            "16: refused: DROP COLUMN a",
            "17: refused: TRUNCATE TABLE t in the routine p");

    @TempDir
    Path folder;

    private StringWriter out = new StringWriter();

    private String write(String name, String text) throws IOException {
        return write(name, text.getBytes(UTF_8));
    }

    private String write(String name, byte[] bytes) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.write(folder.resolve(name), bytes).toString();
    }

    private int lint(String... arguments) throws IOException {
        out = new StringWriter();
        var command = new LintCommand();
        new CommandLine(command).setOut(new PrintWriter(out)).parseArgs(arguments);
        return command.call();
    }

    private List<String> findings(String... arguments) throws IOException {
        lint(arguments);
        return out.toString()
                .lines()
                .filter(line -> line.startsWith(folder.toString()))
                .map(line -> line.substring(folder.toString().length() + 1).replace("m.sql:", ""))
                .toList();
    }

    private List<String> findingsIn(String text) throws IOException {
        return findings(write("m.sql", text));
    }

    @Test
    void findingsHaveTheLineOfTheirClauseHoweverTheFileWasSaved() throws IOException {
        assertThat(findingsIn(MIGRATION)).isEqualTo(FINDINGS);
        assertThat(findingsIn("\uFEFF" + MIGRATION.replace("\n", "\r\n") + ";\r\n"))
                .isEqualTo(FINDINGS);
        assertThat(findingsIn(MIGRATION.replace("\n", "\r"))).isEqualTo(FINDINGS);
        assertThat(findings(write("m.sql", MIGRATION.getBytes(ISO_8859_1)))).isEqualTo(FINDINGS);
        assertThat(out.toString())
                .contains(
                        "Reason:  rows on their way",
                        "Instead: stop using it",
                        "8 statements in 1 file, for a primary on MySQL 8.4: 4 refused");
    }

    @Test
    void theEdgeOfTheBufferMayFallAnywhere() throws IOException {
        for (int shift = 0; shift < MIGRATION.length(); shift++) {
            assertThat(findingsIn(" ".repeat((1 << 16) - shift) + MIGRATION))
                    .as("shift %d", shift)
                    .isEqualTo(FINDINGS);
        }
    }

    @Test
    void quotesAreReadUnderTheModeAndCharacterSetOfTheTime() throws IOException {
        assertThat(findingsIn("SET sql_mode='NO_BACKSLASH_ESCAPES'; INSERT INTO t VALUES ('\\'); DROP TABLE a; -- '"))
                .containsExactly("1: refused: DROP TABLE a");
        assertThat(findings(write(
                        "m.sql",
                        "SET NAMES sjis; INSERT INTO t VALUES ('表'); DROP TABLE a; -- '"
                                .getBytes(Charset.forName("Shift_JIS")))))
                .containsExactly("1: refused: DROP TABLE a");
        assertThat(findingsIn(
                        "CREATE FUNCTION f() RETURNS INT LANGUAGE JAVASCRIPT AS $js$ // it's; \n $js$;\nDROP TABLE a"))
                .containsExactly("3: refused: DROP TABLE a");
        assertThat(findingsIn("use shop\nDROP TABLE a;\nSELECT 1\\G\nDROP TABLE b;"))
                .containsExactly("2: refused: DROP TABLE a", "4: refused: DROP TABLE b");
    }

    @Test
    void onlyAStatementOfRowsMayBeHuge() throws IOException {
        String huge = "('" + "x".repeat(17 << 20) + "');\nDROP TABLE a";

        assertThat(findingsIn("INSERT INTO t VALUES " + huge)).containsExactly("2: refused: DROP TABLE a");
        assertThatThrownBy(() -> findingsIn("CALL p" + huge))
                .hasMessageContaining("m.sql:1: the statement is longer than 16 MB");
    }

    @Test
    void whatCannotBeReadNeverPasses() throws IOException {
        Map.of(
                        "DO 1;\nINSERT INTO t VALUES\n('a);\nDROP TABLE t;",
                                ":2: the quote that opens on line 3 never closes",
                        "DO 1;\n/* DROP TABLE t;", ":2: the comment that opens here never closes",
                        "/*!40101 SET NAMES utf8;\nDROP TABLE t;", ":1: a version comment",
                        "CREATE PROCEDURE p() BEGIN DO 1;\nDROP TABLE t;", ":1: a block in this statement has no END",
                        "\nALTR TABLE t DROP a", ":2: no statement starts with ALTR",
                        "BEGIN NOT ATOMIC DROP TABLE t; END", "--server mariadb",
                        "source other.sql", "mysql client's own commands",
                        "DELIMITER\n", ":1: DELIMITER must be followed",
                        "<?xml version='1.0'?><!-- it's -->", "update-sql",
                        "---\ndatabaseChangeLog:\n- changeSet: {}", "update-sql")
                .forEach((text, message) ->
                        assertThatThrownBy(() -> findingsIn(text)).as(text).hasMessageContaining(message));
        for (String encoding : List.of("UTF-16", "UTF-16LE", "UTF-16BE", "x-UTF-16LE-BOM")) {
            for (String start : List.of("", "-- a\n", "# a\n", "/* a */")) {
                String file = write("m.sql", (start + "DROP TABLE t;").getBytes(Charset.forName(encoding)));
                assertThatThrownBy(() -> lint(file)).hasMessageContaining("UTF-16");
            }
        }
        assertThatThrownBy(() -> lint(folder + "/absent.sql")).hasMessageContaining("no such file");
        write("empty/notes.txt", "DROP TABLE t");
        assertThatThrownBy(() -> lint(folder + "/empty")).hasMessageContaining("holds no migration");
        write("db/one.sql", "DO 1");
        write("db/master.yaml", "databaseChangeLog: []");
        assertThatThrownBy(() -> lint(folder + "/db"))
                .hasMessageContaining("master.yaml")
                .hasMessageContaining("update-sql");
    }

    @Test
    void flywaysFilesRunInItsOrderAndOldOnesOnlySupplyTheSchema() throws IOException {
        String repeatable = write("R__a.sql", "ALTER TABLE t MODIFY a BIGINT DEFAULT 1");
        String tenth = write("V10__b.sql", "ALTER TABLE t MODIFY a BIGINT");
        String first = write("old/V2__c.sql", "CREATE TABLE t (a SMALLINT)");
        String second = write("V2_1__d.sql", "ALTER TABLE t MODIFY a INT");
        String undo = write("U10__b.sql", "DROP TABLE t");
        String all = folder.toString();
        String newest = "V10__b.sql:1: refused: MODIFY COLUMN a";

        assertThat(findings(all)).containsExactly("V2_1__d.sql:1: refused: MODIFY COLUMN a", newest);
        assertThat(out.toString()).contains("Not linted, as undo files or programs: U10__b.sql");
        assertThat(findings(undo, repeatable, tenth, second, first))
                .hasSize(3)
                .endsWith(newest, "U10__b.sql:1: refused: DROP TABLE t");
        assertThat(findings("--after", "2.1", all)).containsExactly(newest);
        assertThat(findings("--baseline", all, tenth)).containsExactly(newest);
        assertThat(lint("--after", "10", all)).isZero();
        assertThat(lint(tenth)).isZero();
        assertThat(out.toString()).contains("undecided", "needs the live schema");
        assertThat(lint("--strict", tenth)).isOne();
    }

    @Test
    void liquibasesCommentsSayWhatIsSent() throws IOException {
        String changelog = write("m.sql", """
                --liquibase formatted sql
                --property name:engine value:InnoDB
                --changeset ann:1
                CREATE TABLE t (a INT) ENGINE=${engine}
                --rollback DROP TABLE t;
                --changeset ann:2 endDelimiter:// splitStatements:true
                CREATE PROCEDURE p() BEGIN DO 4 / 2; END//
                DROP TABLE a//
                /* liquibase rollback
                DROP TABLE no; */
                --changeset bo:3 dbms:postgresql, oracle
                DO $$ it's $$; DROP TABLE no;
                -- changeset bo:4 splitStatements:false dbms:!h2
                CREATE PROCEDURE q() BEGIN DROP TABLE no; END;
                --ignoreLines:1
                DROP TABLE no;
                --changeset bo:5 endDelimiter:\\nGO
                ALTER TABLE t MODIFY a BIGINT
                go
                DROP TABLE cargo
                """);
        String[] last = {"18: refused: MODIFY COLUMN a", "20: refused: DROP TABLE cargo"};

        assertThat(findings(changelog))
                .hasSize(3)
                .startsWith("8: refused: DROP TABLE a")
                .endsWith(last);
        assertThat(findings("--after", "ann:2", changelog)).containsExactly(last);
        assertThatThrownBy(() -> lint("--after", "ann:9", changelog)).hasMessageContaining("'ann:9' is neither");
        assertThat(findingsIn("-- Update Database Script\n-- Changeset x::1::ann\nDROP PROCEDURE p//\n\nDROP TABLE a;"))
                .containsExactly("5: refused: DROP TABLE a");
    }

    @Test
    void optionsStandForWhatTheToolIsTold() throws IOException {
        String file = write("m.sql", "ALTER TABLE t ${change}");

        assertThat(lint("--placeholder", "change=DROP a", file)).isOne();
        assertThat(lint("--placeholder", "change=DROP a", "--init-sql", "SET @bdr_coordinate = 1", file))
                .isZero();
        assertThat(out.toString()).contains("coordinated: DROP COLUMN a");
        assertThatThrownBy(() -> lint("--server", "oracle", file)).hasMessageContaining("mysql or mariadb");
    }

    @Test
    void jsonIsWholeEvenWhenAFileIsBad() throws IOException {
        String file = write("m.sql", "\nDROP TABLE `a\"\nb`;");
        assertThat(lint("--format", "json", file)).isOne();
        JsonObject report = JsonParser.parseString(out.toString()).getAsJsonObject();
        JsonObject finding = report.getAsJsonArray("findings").get(0).getAsJsonObject();

        assertThat(report.get("refused").getAsInt()).isOne();
        assertThat(finding.keySet()).containsExactly("file", "line", "verdict", "clause", "reason", "alternative");
        assertThat(finding.get("line").getAsInt()).isEqualTo(2);
        assertThat(finding.get("clause").getAsString()).isEqualTo("DROP TABLE a\"\nb");

        assertThatThrownBy(() -> lint("--format", "json", file, write("n.sql", "nonsense")))
                .isInstanceOf(BadScript.class);
        assertThat(JsonParser.parseString(out.toString()).getAsJsonObject().keySet())
                .containsExactly("findings", "error");
    }
}
