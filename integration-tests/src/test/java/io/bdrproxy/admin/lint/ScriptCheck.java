package io.bdrproxy.admin.lint;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.it.fuzz.Input;
import io.bdrproxy.it.fuzz.Session;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.policy.lint.Placeholders;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;

/** Lint gives a report or names the script's flaw, and the same one however the script arrives. */
public final class ScriptCheck {
    private ScriptCheck() {}

    public static void run(Input input) throws IOException {
        ServerVersion server = Session.chosenBy(input).dialect().server();
        byte[] script = input.rest();
        assertThat(lint(server, input.trickle(script))).isEqualTo(lint(server, new ByteArrayInputStream(script)));
    }

    public static String lint(ServerVersion server, InputStream script) throws IOException {
        var out = new StringWriter();
        var report = new TextReport(new PrintWriter(out));
        var linter = new Linter(server, new Placeholders(), "", "", report);
        try {
            linter.lint("script.sql", script, true);
            report.finish(linter.totals("server", List.of()));
        } catch (BadScript flaw) {
            out.append(flaw.getMessage());
        }
        return out.toString();
    }
}
