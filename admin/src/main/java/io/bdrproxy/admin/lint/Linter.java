package io.bdrproxy.admin.lint;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.lex.Token;
import io.bdrproxy.policy.lint.DryRun;
import io.bdrproxy.policy.lint.Finding;
import io.bdrproxy.policy.lint.Placeholders;
import io.bdrproxy.policy.lint.Verbs;
import io.bdrproxy.policy.route.Splitter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Takes scripts one after another, each in a session of its own, and reports on those that are new. */
final class Linter {
    private static final Pattern PRINTABLE = Pattern.compile("\\p{Graph}{1,40}");

    private final ServerVersion server;
    private final Placeholders placeholders;
    private final String initSql;
    private final Report report;
    private final DryRun run;
    private final Map<Finding.Kind, Long> counts = new EnumMap<>(Finding.Kind.class);
    private long files;
    private long statements;

    /** The last changeset that is old, until it has been passed; otherwise empty. */
    private String lastOldChangeset;

    private boolean inLastOldChangeset;

    Linter(ServerVersion server, Placeholders placeholders, String initSql, String lastOldChangeset, Report report) {
        this.server = server;
        this.placeholders = placeholders;
        this.initSql = initSql;
        this.lastOldChangeset = lastOldChangeset;
        this.report = report;
        this.run = new DryRun(server, placeholders);
    }

    void lint(String file, InputStream stream, boolean isNew) throws IOException {
        run.newSession();
        read("--init-sql", new ByteArrayInputStream(initSql.getBytes(UTF_8)), false);
        read(file, stream, isNew);
        files += isNew ? 1 : 0;
    }

    Report.Totals totals(String serverName, List<Path> skipped) throws BadScript {
        if (!lastOldChangeset.isEmpty()) {
            throw new BadScript(
                    "--after",
                    "'" + lastOldChangeset
                            + "' is neither a Flyway version nor the author:id of a changeset in these files");
        }
        return new Report.Totals(serverName, files, statements, counts, skipped);
    }

    private void read(String file, InputStream stream, boolean isNew) throws IOException {
        var changelog = new Changelog(file, server, placeholders, this::startChangeset);
        var reader = new ScriptReader(file, stream, changelog, run.dialect());
        long rowStatements = 0;
        for (boolean more = true; more; ) {
            Optional<ScriptReader.Piece> piece = reader.next(run.dialect());
            boolean reported = isNew && lastOldChangeset.isEmpty() && !inLastOldChangeset;
            statements += reported ? reader.rowStatements() - rowStatements : 0;
            rowStatements = reader.rowStatements();
            more = piece.isPresent();
            if (more) {
                take(file, piece.get(), reported);
            }
        }
        inLastOldChangeset = false;
    }

    private void startChangeset(String changeset) {
        inLastOldChangeset = changeset.equals(lastOldChangeset);
        lastOldChangeset = inLastOldChangeset ? "" : lastOldChangeset;
    }

    /** A placeholder's value or a version comment may hold several statements. */
    private void take(String file, ScriptReader.Piece piece, boolean reported) throws IOException {
        Sql text = placeholders.fill(piece.text());
        var lines = new Lines(text.toBytes(), piece.line());
        int start = 0;
        do {
            Sql rest = text.slice(start, text.end()).in(run.dialect());
            if (!Verbs.startsStatement(rest)) {
                throw new BadScript(file + ":" + lines.at(rest.tokens().peek().start()), whyNoStatement(rest));
            }
            if (!piece.flaw().isEmpty()) {
                throw new BadScript(file + ":" + piece.line(), piece.flaw());
            }
            Sql statement = rest.upTo(Splitter.firstEnd(rest));
            statements += reported && !statement.tokens().atEnd() ? 1 : 0;
            for (Finding finding : run.run(statement)) {
                if (reported) {
                    counts.merge(finding.kind(), 1L, Long::sum);
                    report.add(file, lines.at(finding.offset()), finding);
                }
            }
            start = statement.end() + 1;
        } while (start < text.end());
    }

    private static String whyNoStatement(Sql text) {
        Token first = text.tokens().peek();
        if (Verbs.isOnlyMariaDbs(text)) {
            return "only MariaDB has this statement; add --server mariadb";
        }
        if (first.is('<') || first.is('{') || first.is("DATABASECHANGELOG")) {
            return "this is not SQL; if it is a Liquibase changelog, " + BadScript.LINT_UPDATE_SQL;
        }
        if (first.is("SOURCE") || first.is('\\')) {
            return "lint does not run the mysql client's own commands; to follow a source command, name its file too and leave the line out";
        }
        int letter = first.text().codePointAt(0);
        String start = first.kind() == Token.Kind.WORD
                        && PRINTABLE.matcher(first.text()).matches()
                ? first.text()
                : "the character U+%04X".formatted(letter);
        return "no statement starts with " + start
                + "; the file must be SQL, in UTF-8 rather than UTF-16, and not compressed";
    }

    /** Gives line numbers for offsets that only grow. */
    private static final class Lines {
        private final byte[] bytes;
        private int position;
        private long line;

        Lines(byte[] bytes, long firstLine) {
            this.bytes = bytes;
            this.line = firstLine;
        }

        long at(int offset) {
            for (; position < offset; position++) {
                boolean beforeFeed = position + 1 < bytes.length && bytes[position + 1] == '\n';
                line += bytes[position] == '\n' || (bytes[position] == '\r' && !beforeFeed) ? 1 : 0;
            }
            return line;
        }
    }
}
