package io.bdrproxy.policy.lint;

import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.route.Splitter;
import java.util.ArrayList;
import java.util.List;

/** A dry run that takes text. */
final class Scripted {
    static final ServerVersion MYSQL = new ServerVersion(false, 80402);
    static final ServerVersion MARIADB = new ServerVersion(true, 101119);

    final Placeholders placeholders = new Placeholders();
    final DryRun run;

    Scripted(ServerVersion server) {
        run = new DryRun(server, placeholders);
    }

    /** The findings of all the statements, each as its kind and its clause. */
    List<String> take(String script) {
        List<String> found = new ArrayList<>();
        Sql text = placeholders.fill(Sql.of(script, run.dialect()));
        for (int start = 0; start < text.end(); ) {
            Sql rest = text.slice(start, text.end()).in(run.dialect());
            Sql statement = rest.upTo(Splitter.firstEnd(rest));
            run.run(statement).forEach(finding -> found.add(finding.kind() + " " + finding.clause()));
            start = statement.end() + 1;
        }
        return found;
    }
}
