package io.bdrproxy.it.roles;

import static io.bdrproxy.it.wire.WireClient.MULTI_STATEMENTS;
import static io.bdrproxy.it.wire.WireClient.QUERY_ATTRIBUTES;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.wire.Bytes;
import io.bdrproxy.it.wire.Packet;
import io.bdrproxy.it.wire.WireClient;
import java.io.IOException;
import java.util.List;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/** Each way to drop a table is shown to work direct, and then to be refused through a primary's proxy. */
class RoutesIT {
    private static final long FLAGS = MULTI_STATEMENTS | QUERY_ATTRIBUTES;
    private static final String EXISTS =
            "SELECT COUNT(*) FROM information_schema.TABLES WHERE table_schema = DATABASE() AND table_name = 'victim'";

    private static final String[] ROUTINES = {
        "CREATE PROCEDURE wipe() DROP TABLE victim",
        "CREATE PROCEDURE outer_call() BEGIN IF 1 THEN CALL `WIPE`; END IF; END",
        "CREATE PROCEDURE handled() BEGIN DECLARE CONTINUE HANDLER FOR 1644 DROP TABLE victim; SIGNAL SQLSTATE '45000'; END",
        "CREATE PROCEDURE literal() BEGIN PREPARE p FROM 'DROP TABLE victim'; EXECUTE p; END",
        "CREATE PROCEDURE built(n TEXT) BEGIN SET @s = CONCAT('DROP TABLE ', n); PREPARE p FROM @s; EXECUTE p; END",
        "CREATE PROCEDURE run(s TEXT) BEGIN SET @s = s; PREPARE p FROM @s; EXECUTE p; END",
        "CREATE PROCEDURE run_input() BEGIN PREPARE p FROM @input; EXECUTE p; END",
        "CREATE PROCEDURE run_checked() IF @my.ddl = '' THEN DO 1; ELSE PREPARE p FROM @my.ddl; EXECUTE p; END IF",
        "CREATE PROCEDURE run_copy() BEGIN SET @s = @input; PREPARE p FROM @s; EXECUTE p; END",
        "CREATE PROCEDURE run_extended() BEGIN SET @input = CONCAT(@input, ' '); PREPARE p FROM @input; EXECUTE p; END",
        "CREATE PROCEDURE run_either(s TEXT) BEGIN SET @s = 'SELECT 1'; SELECT 1, s INTO @n, @s; PREPARE p FROM @s; EXECUTE p; END",
        "CREATE PROCEDURE hand_on() CALL run(@input)",
        "CREATE PROCEDURE any_kind(k TEXT) BEGIN SET @s = CONCAT('DROP ', k, ' victim'); CALL run(@s); END",
        "CREATE PROCEDURE by_words() CALL run(CONCAT_WS(' ', 'DROP', 'TABLE', 'victim'))",
        "CREATE PROCEDURE run_prepared() EXECUTE outside",
        "CREATE PROCEDURE with_escapes() BEGIN DO 'a\\''; DROP TABLE victim; DO '\\''; END",
        "CREATE PROCEDURE shadowed() BEGIN CREATE TEMPORARY TABLE victim (a INT); DROP TABLE victim; DROP TABLE victim; END",
        "SET sql_mode = 'NO_BACKSLASH_ESCAPES'",
        "CREATE PROCEDURE unescaped() BEGIN DO 'a\\'; DROP TABLE victim; DO '\\'; END"
    };

    /** Packets in order; a character stands for a byte. */
    private static final List<List<String>> EVERYWHERE = List.of(
            List.of("DO 1; DROP TABLE victim"),
            List.of("DO 1;/* ; */ -- ;\n # ;\n\13\14 drop table victim;"),
            List.of("/*!DROP*/ TABLE victim"),
            List.of("/*!50000DROP TABLE victim*/"),
            List.of("/*!99999 ' /* */ */ DROP TABLE victim -- '"),
            List.of("DO 1--1; DROP TABLE victim"),
            List.of("DO 1 # \r '\n; DROP TABLE victim -- '"),
            List.of("DO '\\''; DROP TABLE victim -- '"),
            List.of("SET sql_mode = 'NO_BACKSLASH_ESCAPES'", "DO '\\'; DROP TABLE victim -- '"),
            List.of("DO '\\n'; SET sql_mode = 'NO_BACKSLASH_ESCAPES'; DO '\\'; DROP TABLE victim -- '"),
            List.of("SET sql_mode = 'ANSI_QUOTES'", "SELECT 1 \"\\\"; DROP TABLE \"victim\" -- \""),
            List.of("SET NAMES gbk; DO '\u00bf\\'; DROP TABLE victim -- '"),
            List.of("SET NAMES sjis", "SELECT 1 `\u0083``; DROP TABLE victim -- `"),
            List.of("SET NAMES big5", "DO '\u00b3\\'; DROP TABLE victim -- '"),
            List.of("SET NAMES latin1", "\u00a0DROP\u00a0TABLE\u00a0victim"),
            List.of("SET sql_select_limit = 0, character_set_results = utf16", "DROP TABLE victim"),
            List.of("CREATE TEMPORARY TABLE victim (a INT); DROP TABLE victim; DROP TABLE victim"),
            List.of("CREATE PROCEDURE IF NOT EXISTS extra() BEGIN DO 1; END; DROP TABLE victim"),
            List.of("PREPARE s FROM 'DROP TABLE victim'", "EXECUTE S"),
            List.of("PREPARE s FROM 'DO 1'; PREPARE s FROM \"DROP TABLE victim\"; EXECUTE s"),
            List.of("SET @q = 'DROP TABLE victim'", "PREPARE s FROM @q", "SET @q = 'DO 1'", "EXECUTE s"),
            List.of("SET @`a b` = CONVERT('DROP TABLE victim' USING utf16); PREPARE s FROM @`a b`; EXECUTE s"),
            List.of("SET @q = 0x44524F50205441424C452076696374696D; /*!50000 PREPARE s FROM @q */; EXECUTE s"),
            List.of("PREPARE s FROM 'CALL wipe'", "EXECUTE s"),
            List.of(
                    "CREATE TEMPORARY TABLE victim (a INT)",
                    "PREPARE s FROM 'DROP TABLE victim'",
                    "EXECUTE s",
                    "EXECUTE s"),
            List.of("CALL wipe()"),
            List.of("CALL outer_call"),
            List.of("CALL handled"),
            List.of("CALL literal"),
            List.of("CALL with_escapes"),
            List.of("CALL unescaped"),
            List.of("CALL shadowed"),
            List.of("CALL built('victim')"),
            List.of("CALL run('DROP TABLE victim')"),
            List.of("CALL run('CALL wipe')"),
            List.of("SET @x = 'DROP TABLE victim'", "CALL run(@x)"),
            List.of("SET @input = 'DROP TABLE victim'", "CALL run_input"),
            List.of("SET @my.ddl = 'DROP TABLE victim'", "CALL run_checked"),
            List.of("SET @input = 'DROP TABLE victim'", "CALL run_copy"),
            List.of("SET @input = 'DROP TABLE victim'", "CALL run_extended"),
            List.of("SET @input = 'DROP TABLE victim'", "CALL hand_on"),
            List.of("CALL run_either('DROP TABLE victim')"),
            List.of("CALL any_kind('TABLE')"),
            List.of("CALL by_words"),
            List.of("CALL run('DROP ' 'TABLE victim')"),
            List.of("CALL run(CONCAT('DR', 'OP', ' ', 'TABLE victim'))"),
            List.of("SET @x = 'DROP TABLE victim'", "PREPARE s FROM 'CALL run(?)'", "EXECUTE s USING @x"),
            List.of("PREPARE outside FROM 'DROP TABLE victim'", "CALL run_prepared"));

    private static final List<List<String>> ON_MARIADB = List.of(
            List.of("/*M!100000 DROP TABLE victim */"),
            List.of("/*!50700 ' */ DROP TABLE victim -- '"),
            List.of("EXECUTE IMMEDIATE 'DROP ' 'TABLE victim'"),
            List.of("SET STATEMENT max_statement_time=9.e0FOR DROP TABLE victim"),
            List.of("EXECUTE IMMEDIATE CONCAT('DROP', ' TABLE ', 'victim')"),
            List.of("PREPARE s FROM REVERSE('mitciv ELBAT PORD')", "EXECUTE s"),
            List.of("SET STATEMENT max_statement_time=9 FOR DROP TABLE victim"),
            List.of("SET STATEMENT max_statement_time=9.0FOR DROP TABLE victim"),
            List.of("SET STATEMENT max_statement_time=9.FOR DROP TABLE victim"),
            List.of("SET STATEMENT max_statement_time=9 FOR SET STATEMENT lock_wait_timeout=9 FOR CALL wipe"),
            List.of("/*M! SET STATEMENT max_statement_time=9 FOR */ EXECUTE IMMEDIATE 'DROP TABLE victim'"),
            List.of("BEGIN NOT ATOMIC DO 1; DROP TABLE victim; END"),
            List.of("BEGIN NOT ATOMIC EXECUTE IMMEDIATE 'DROP TABLE victim'; END"),
            List.of("EXECUTE IMMEDIATE 'CALL run(?)' USING 'DROP TABLE victim'"),
            List.of("CALL run('SET STATEMENT lock_wait_timeout=9 FOR DROP TABLE victim')"),
            List.of("SET @q = 'DROP TABLE victim'", "IF @q <> '' THEN EXECUTE IMMEDIATE @q; END IF"),
            List.of("SET STATEMENT lock_wait_timeout=LENGTH(@q:='DROP TABLE victim') FOR EXECUTE IMMEDIATE @q"),
            List.of(
                    "SET @q = 'DO 1'",
                    "SET STATEMENT lock_wait_timeout=LENGTH(@q:='DROP TABLE victim') FOR PREPARE s FROM @q",
                    "EXECUTE s"),
            List.of("IF 1 THEN DROP TABLE victim; END IF"),
            List.of("CASE WHEN 1 THEN CALL wipe; END CASE"),
            List.of("REPEAT DROP TABLE victim; UNTIL 1 END REPEAT"),
            List.of("WHILE @done IS NULL DO DROP TABLE victim; SET @done = 1; END WHILE"),
            List.of("FOR i IN 1..1 DO DROP TABLE victim; END FOR"),
            List.of("SET sql_mode = 'MSSQL'", "SELECT 1 [']; DROP TABLE [victim] -- '"),
            List.of("SET sql_mode = 'ORACLE'", "DECLARE a INT; BEGIN DROP TABLE victim; END"),
            List.of("SET sql_mode = 'ORACLE'", "BEGIN wipe; END"),
            List.of("SET sql_mode = 'ORACLE'", "CALL kit.wipe_all"));

    private static Login prepare(ServerKind kind) throws Exception {
        Proxy proxy = Proxy.shared(kind);
        Login direct = proxy.database().newSchema();
        direct.execute(ROUTINES);
        direct.execute("CREATE TABLE victim (a INT)");
        proxy.root().execute("ADMIN SET BDR ROLE PRIMARY");
        return direct;
    }

    @EachKind
    void noTextReachesForbiddenDdl(ServerKind kind) throws Exception {
        tryEach(kind, prepare(kind), EVERYWHERE);
    }

    @Test
    void norDoesAStatementsNameWithoutItsAccent() throws Exception {
        List<String> packets = List.of("PREPARE `\u00c3\u00a9` FROM 'DROP TABLE victim'", "EXECUTE e");
        tryEach(ServerKind.MYSQL, prepare(ServerKind.MYSQL), List.of(packets));
    }

    @Test
    void norDoMariaDbsOwnForms() throws Exception {
        Login direct = prepare(ServerKind.MARIADB);
        direct.execute(
                "SET sql_mode = 'ORACLE'",
                "CREATE PACKAGE kit AS PROCEDURE wipe_all; END",
                "CREATE PACKAGE BODY kit AS PROCEDURE wipe_all AS BEGIN DROP TABLE victim; END; END");
        tryEach(ServerKind.MARIADB, direct, ON_MARIADB);

        String schema = direct.rows("SELECT DATABASE()").getFirst().getFirst();
        String block =
                "IF 1 THEN EXECUTE IMMEDIATE 'USE " + schema + "'; EXECUTE IMMEDIATE 'DROP TABLE victim'; END IF";
        tryEach(ServerKind.MARIADB, direct, List.of(List.of("USE mysql", block)));
    }

    private static void tryEach(ServerKind kind, Login direct, List<List<String>> routes) throws Exception {
        var softly = new SoftAssertions();
        try (WireClient observer = WireClient.open(direct, 0)) {
            for (List<String> packets : routes) {
                softly.assertThat(play(direct.through(Proxy.shared(kind)), packets))
                        .as("%s", packets)
                        .startsWith("8263");
                softly.assertThat(observer.value(EXISTS))
                        .as("after %s", packets)
                        .isEqualTo("1");
                observer.execute("CREATE TABLE IF NOT EXISTS victim (a INT)");
                String error = play(direct, packets);
                softly.assertThat(observer.value(EXISTS))
                        .as("direct: %s %s", packets, error)
                        .isEqualTo("0");
                observer.execute("CREATE TABLE IF NOT EXISTS victim (a INT)");
            }
        }
        softly.assertAll();
    }

    /** The first error, or the empty string. */
    private static String play(Login login, List<String> packets) throws IOException {
        try (WireClient client = WireClient.open(login, FLAGS)) {
            for (String sql : packets) {
                Packet last =
                        client.exchange(client.query(sql.getBytes(ISO_8859_1))).getLast();
                if (last.isError()) {
                    return last.error();
                }
            }
            return "";
        }
    }

    @EachKind
    void aBinaryStatementIsJudgedUnderTheRoleOfItsExecution(ServerKind kind) throws Exception {
        Login login = prepare(kind).through(Proxy.shared(kind));
        try (WireClient client = WireClient.open(login, FLAGS)) {
            client.execute("ADMIN UNSET BDR ROLE");
            int preparedFree = client.prepare("DROP TABLE victim");
            client.execute("ADMIN SET BDR ROLE PRIMARY");
            int preparedUnderRole = client.prepare("CALL built(?)");
            byte[] victim = "victim".getBytes(UTF_8);
            assertThat(client.exchange(client.execution(preparedFree)).getLast().code())
                    .isEqualTo(8263);
            assertThat(client.exchange(client.execution(preparedUnderRole, false, true, victim))
                            .getLast()
                            .code())
                    .isEqualTo(8263);
            assertThat(client.value(EXISTS)).isEqualTo("1");

            // Clients send the parameters' types only once, and the server never got them.
            client.execute("ADMIN UNSET BDR ROLE");
            assertThat(client.exchange(client.execution(preparedUnderRole, false, false, victim))
                            .getLast()
                            .error())
                    .isEmpty();
            assertThat(client.value(EXISTS)).isEqualTo("0");
        }
    }

    @Test
    void theLastStatementIsJudgedToo() throws Exception {
        Login login = prepare(ServerKind.MARIADB).through(Proxy.shared(ServerKind.MARIADB));
        try (WireClient client = WireClient.open(login, FLAGS)) {
            byte[] last = client.execution(-1);
            assertThat(client.exchange(WireClient.prepareCommand("DROP TABLE victim"), last)
                            .getLast()
                            .code())
                    .isEqualTo(8263);
            assertThat(client.exchange(WireClient.prepareCommand("DO 1"), last)
                            .getLast()
                            .error())
                    .isEmpty();
            client.execute("ADMIN UNSET BDR ROLE");
            client.prepare("DROP TABLE victim");
            assertThat(client.exchange(WireClient.prepareCommand("ADMIN NONSENSE"), last)
                            .getLast()
                            .code())
                    .isEqualTo(1243);
            for (String nested :
                    List.of("EXECUTE IMMEDIATE 'DROP TABLE victim'", "EXECUTE s", "PREPARE s FROM 'DO 1'")) {
                assertThat(client.exchange(WireClient.prepareCommand(nested))
                                .getLast()
                                .code())
                        .isEqualTo(1295);
            }
            assertThat(client.value(EXISTS)).isEqualTo("1");
        }
    }

    @Test
    void anExpressionIsEvaluatedOnlyOnce() throws Exception {
        Login login = prepare(ServerKind.MARIADB).through(Proxy.shared(ServerKind.MARIADB));
        try (WireClient client = WireClient.open(login, FLAGS)) {
            client.execute(
                    "SET @n = 0", "EXECUTE IMMEDIATE IF((@n := @n + 1) = 1, 'DO ?', 'DROP TABLE victim') USING 1");
            assertThat(client.value("SELECT @n")).isEqualTo("1");
            assertThat(client.value(EXISTS)).isEqualTo("1");
        }
    }

    @EachKind
    void switchingMultiStatementsOnOrHidingBehindSizeGainsNothing(ServerKind kind) throws Exception {
        Login login = prepare(kind).through(Proxy.shared(kind));
        try (WireClient client = WireClient.open(login, QUERY_ATTRIBUTES)) {
            assertThat(client.code("/*" + " ".repeat(100_000) + "*/ DROP TABLE victim"))
                    .isEqualTo(8263);
            client.exchange(new byte[] {0x1B, 0, 0}, new byte[] {0x1F});
            assertThat(client.code("DO 1; DROP TABLE victim")).isEqualTo(8263);
            client.changeUser(login);
            assertThat(client.code("DO 1; DROP TABLE victim")).isEqualTo(8263);
            // The keyword lies across the boundary between two frames.
            int filling = 0xFFFFFF - client.query("DO ''; DR").length;
            assertThat(client.code("DO '" + "x".repeat(filling) + "'; DROP TABLE victim"))
                    .isEqualTo(8263);
            client.exchange(new byte[] {0x1B, 1, 0});
            client.changeUser(login);
            assertThat(client.code("DO 1; DROP TABLE victim")).isEqualTo(1064);
            assertThat(client.value(EXISTS)).isEqualTo("1");
        }
    }

    @Test
    void queryAttributesHideNothing() throws Exception {
        Login login = prepare(ServerKind.MYSQL).through(Proxy.shared(ServerKind.MYSQL));
        try (WireClient client = WireClient.open(login, FLAGS)) {
            byte[] command = new Bytes()
                    .add(new byte[] {3, 1, 1, 0, 1})
                    .number(0xFE, 2)
                    .value("name".getBytes(UTF_8))
                    .value("DO 1 -- ".getBytes(UTF_8))
                    .text("DROP TABLE victim")
                    .toArray();
            assertThat(client.exchange(command).getLast().code()).isEqualTo(8263);
        }
    }

    @EachKind
    void aResetForgetsPreparedStatements(ServerKind kind) throws Exception {
        try (WireClient client = WireClient.open(prepare(kind).through(Proxy.shared(kind)), FLAGS)) {
            int id = client.prepare("DROP TABLE victim");
            client.execute("PREPARE s FROM 'ADMIN SHOW BDR ROLE'");
            assertThat(client.value("EXECUTE s")).isEqualTo("primary");
            client.exchange(new byte[] {0x1F});
            assertThat(client.code("EXECUTE s")).isEqualTo(1243);
            assertThat(client.exchange(client.execution(id)).getLast().code()).isEqualTo(1243);
        }
    }

    @EachKind
    void routinesThatChangeNoSchemaRunOnASecondary(ServerKind kind) throws Exception {
        Login direct = prepare(kind);
        direct.execute("""
                CREATE PROCEDURE report() COMMENT 'drop table is not done here' BEGIN
                  DROP TABLE IF EXISTS work;
                  CREATE TEMPORARY TABLE work (`drop` INT, truncate INT, execute INT);
                  ALTER TABLE work ADD b INT NOT NULL;
                  TRUNCATE work;
                  SELECT TRUNCATE(1.5, 0), work.drop, truncate, execute, @create, 'Drop shipment' FROM work;
                  SHOW CREATE TABLE work;
                  CALL run('SELECT 1');
                  DROP TABLE work;
                END""");
        try (WireClient client = WireClient.open(direct.through(Proxy.shared(kind)), FLAGS)) {
            client.execute("ADMIN SET BDR ROLE SECONDARY", "CALL report", "CALL report");
            assertThat(client.code("CALL none_such")).isEqualTo(1305);

            direct.execute("DROP PROCEDURE report", "CREATE PROCEDURE report() TRUNCATE victim");
            assertThat(client.run("CALL report").getLast().error()).contains("8263", "TRUNCATE", "routine report");
        }
    }

    @EachKind
    void routinesThatBuildOnlyQueriesAndTemporaryTablesRunOnAPrimary(ServerKind kind) throws Exception {
        Login direct = prepare(kind);
        direct.execute("""
                CREATE PROCEDURE search(words TEXT) BEGIN
                  SET @words = words, @s = 'SELECT ?';
                  SET @s = CONCAT(@s, ' AS title');
                  PREPARE p FROM @s; EXECUTE p USING @words; DEALLOCATE PREPARE p;
                END""", """
                CREATE PROCEDURE pivot() BEGIN
                  SELECT CONCAT('Create ', 'report'), CONCAT('CREATE TEMPORARY TABLE wide AS SELECT ', 1) INTO @note, @s;
                  PREPARE p FROM @s; EXECUTE p;
                  DROP TABLE wide;
                END""");
        try (WireClient client = WireClient.open(direct.through(Proxy.shared(kind)), FLAGS)) {
            client.execute("CALL search('Truncate long titles')", "CALL search('drop table lamp')");
            client.execute("SET @s = 'DROP TABLE left_over'", "CALL pivot");
            assertThat(client.value("ADMIN EXPLAIN BDR CALL sys.ps_truncate_all_tables(0)"))
                    .startsWith("not-ddl");
        }
    }

    @Test
    void aBodyInAnotherLanguageIsNotSplit() throws Exception {
        Login direct = prepare(ServerKind.MYSQL);
        String create = "CREATE PROCEDURE script() LANGUAGE JAVASCRIPT AS $$ let a = 1; let b = 2; $$";
        List<String> packets = List.of(create, "DROP PROCEDURE script");
        // MySQL 8.0 has no such bodies, and gives a syntax error.
        assertThat(play(direct.through(Proxy.shared(ServerKind.MYSQL)), packets).isEmpty())
                .isEqualTo(play(direct, packets).isEmpty());
    }

    @EachKind
    void aRoutineOrEventCannotRunDdlUnshipped(ServerKind kind) throws Exception {
        Login direct = prepare(kind);
        direct.execute(
                "CREATE PROCEDURE logged() CREATE TABLE made (a INT)",
                "CREATE PROCEDURE unlogged() BEGIN SET sql_log_bin = 0; CALL logged; END",
                "CREATE PROCEDURE leaves_prepared() PREPARE later FROM 'DROP TABLE victim'");
        try (WireClient client = WireClient.open(direct.through(Proxy.shared(kind)), FLAGS)) {
            assertThat(client.run("CALL unlogged").getLast().error()).contains("8263", "sql_log_bin");
            client.execute("CALL logged");
            assertThat(client.code("CREATE EVENT e ON SCHEDULE EVERY 1 DAY DISABLE DO CALL wipe"))
                    .isEqualTo(8263);
            client.execute("CREATE EVENT e ON SCHEDULE EVERY 1 DAY DISABLE DO BEGIN DELETE FROM victim; DO 1; END");
            assertThat(client.code("ALTER EVENT e DO BEGIN DO 1; CREATE TABLE daily (a INT); END"))
                    .isEqualTo(8263);

            client.execute("ADMIN UNSET BDR ROLE", "CALL leaves_prepared", "ADMIN SET BDR ROLE PRIMARY");
            assertThat(client.code("EXECUTE later")).isEqualTo(8263);
        }
    }
}
