package io.bdrproxy.it.roles;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Costly;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.wire.WireClient;
import io.bdrproxy.policy.lex.CharacterSet;
import io.bdrproxy.policy.lex.Dialect;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.lex.Tokens;
import java.util.List;
import org.assertj.core.api.SoftAssertions;

/** The server is the judge of which bytes are white space or controls, and of which can swallow a backslash. */
@Costly(ServerKind.MYSQL)
class CharacterSetIT {
    private static final int UNKNOWN_TABLE = 1051;

    /** What stands before a statement if the byte at % is, or is not, one of those. */
    private static final List<String> LEADS = List.of(
            "%",
            "DO 1 --%'\n;",
            "SELECT 1 --% FROM (SELECT 1 AS `%`) t;",
            "DO '%\\';",
            "DO '%\\'';",
            "DO '%%\\';",
            "DO '%%\\'';");

    @EachKind
    void theLexerFindsEveryDropThatTheServerRuns(ServerKind kind) throws Exception {
        Login login = Database.shared(kind).newSchema();
        var softly = new SoftAssertions();
        int found = 0;
        try (WireClient server = WireClient.open(login, WireClient.MULTI_STATEMENTS)) {
            for (List<String> row : login.rows("SHOW CHARACTER SET")) {
                if (server.code("SET NAMES `" + row.getFirst() + "`") != 0) {
                    continue;
                }
                var dialect =
                        new Dialect.Fixed(ServerVersion.parse(server.version()), "", new CharacterSet(row.getFirst()));
                for (char high = 0x80; high <= 0xFF; high++) {
                    for (String lead : LEADS) {
                        String sql = lead.replace('%', high) + "DROP TABLE none_such -- '";
                        if (server.codeOfBytes(sql) == UNKNOWN_TABLE) {
                            found++;
                            softly.assertThat(findsDrop(new Sql(sql.getBytes(ISO_8859_1), 0, sql.length(), dialect)))
                                    .as("%s, byte %x in %s", row.getFirst(), (int) high, lead)
                                    .isTrue();
                        }
                    }
                }
            }
        }
        softly.assertThat(found).isGreaterThan(5000);
        softly.assertAll();
    }

    private static boolean findsDrop(Sql sql) {
        Tokens tokens = sql.tokens();
        while (!tokens.at("DROP") && !tokens.atEnd()) {
            tokens.next();
        }
        tokens.accept(';');
        return tokens.at("DROP", "TABLE");
    }
}
