package io.bdrproxy.admin.lint;

import static java.util.stream.Collectors.joining;

import io.bdrproxy.policy.lex.Ascii;
import io.bdrproxy.policy.lex.Dialect;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.route.Splitter;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Cuts a script into statements as the mysql client, Flyway and Liquibase do. A semicolon ends one unless a block is
 * open; the tool's own delimiter always does. Comments become spaces and keep their line feeds.
 */
final class ScriptReader {
    private static final String BYTE_ORDER_MARK = "\357\273\277";
    private static final List<String> ROW_VERBS = List.of("INSERT", "REPLACE", "UPDATE", "DELETE", "BINLOG");
    private static final Delimiter CLIENT_GO = new Delimiter("\\G", Delimiter.Place.ANYWHERE);

    /** @param flaw why it cannot be judged, or empty */
    record Piece(Sql text, long line, String flaw) {}

    private final String file;
    private final Input input;
    private final Changelog changelog;
    private final StatementText text = new StatementText();
    private Quotes quotes;
    private List<Delimiter> declared = List.of();
    private List<Delimiter> delimiters = List.of();
    private boolean[] marked = new boolean[0];
    private boolean lineIsBlank = true;
    private long rowStatements;

    /** A changeset's comment that has ended a statement, and takes effect after it. */
    private String pendingComment = "";

    private int openBlocks;
    private int lastSemicolon;
    private boolean inVersionComment;

    ScriptReader(String file, InputStream stream, Changelog changelog, Dialect dialect) {
        this.file = file;
        this.input = new Input(stream);
        this.changelog = changelog;
        this.quotes = new Quotes(dialect);
        arrange();
    }

    /** How many statements were passed over because they only carry rows. */
    long rowStatements() {
        return rowStatements;
    }

    Optional<Piece> next(Dialect dialect) throws IOException {
        if (!dialect.equals(quotes.dialect())) {
            quotes = new Quotes(dialect);
            arrange();
        }
        while (seekStatement()) {
            long line = input.line();
            text.start(!atRowVerb());
            String flaw = readStatement();
            if (text.isKept() || !flaw.isEmpty()) {
                return Optional.of(new Piece(text.from(0, dialect), line, flaw));
            }
            rowStatements++;
        }
        return Optional.empty();
    }

    private void arrange() {
        delimiters = Stream.of(declared, changelog.delimiters(), List.of(CLIENT_GO))
                .flatMap(List::stream)
                .toList();
        String firsts = delimiters.stream()
                .map(delimiter -> delimiter.text().substring(0, 1))
                .collect(joining());
        marked = quotes.mark("'\"`#-/*;$\r\n" + firsts + firsts.toLowerCase(Locale.ROOT));
    }

    private boolean seekStatement() throws IOException {
        text.start(false);
        if (!pendingComment.isEmpty()) {
            obey(pendingComment);
            pendingComment = "";
        }
        while (input.peek(0) != Input.END) {
            if (input.at(BYTE_ORDER_MARK)) {
                input.skip(BYTE_ORDER_MARK.length());
            } else if (Ascii.isSpace(input.peek(0))) {
                passSpace();
            } else if (input.at("--")) {
                obey(input.restOfLine());
            } else if (changelog.ignores(input.line())) {
                input.restOfLine();
            } else if (atWord("DELIMITER")) {
                declareDelimiter();
            } else if (!acceptDelimiter() && !passComment()) {
                return true;
            }
        }
        return false;
    }

    private void obey(String comment) throws BadScript {
        List<Delimiter> before = changelog.delimiters();
        changelog.read(comment, input.line());
        if (!before.equals(changelog.delimiters())) {
            arrange();
        }
    }

    private void declareDelimiter() throws IOException {
        String[] words = input.restOfLine().strip().split("\\s+", -1);
        if (words.length < 2) {
            throw new BadScript(file + ":" + input.line(), "DELIMITER must be followed by a delimiter");
        }
        String delimiter = words[1].replaceFirst("^(['\"`])(.+)\\1$", "$2");
        declared = delimiter.equals(";") ? List.of() : List.of(new Delimiter(delimiter, Delimiter.Place.ANYWHERE));
        arrange();
    }

    private boolean atRowVerb() throws IOException {
        for (int i = 0; i < ROW_VERBS.size(); i++) {
            if (atWord(ROW_VERBS.get(i))) {
                return true;
            }
        }
        return false;
    }

    private boolean atWord(String word) throws IOException {
        return input.at(word) && Ascii.isSpace(input.peek(word.length()));
    }

    private String readStatement() throws IOException {
        openBlocks = 0;
        lastSemicolon = 0;
        inVersionComment = false;
        // For the mysql client, the end of the line ends a USE.
        boolean endsWithLine = atWord("USE");
        while (!text.hasOverflowed()) {
            int next = input.peek(0);
            if (next == Input.END || !pendingComment.isEmpty()) {
                return unclosed();
            } else if (lineIsBlank && !Ascii.isSpace(next) && (input.at("--") || changelog.ignores(input.line()))) {
                passLine();
            } else if (acceptDelimiter()) {
                return "";
            } else if (next == ';') {
                if (semicolonEnds()) {
                    return "";
                }
            } else if (next == '\'' || next == '"' || next == '`') {
                lineIsBlank = false;
                long line = input.line();
                if (!quotes.pass(input, text)) {
                    return "the quote that opens on line " + line + " never closes";
                }
            } else if (Ascii.isSpace(next)) {
                passSpace();
                if (endsWithLine
                        && lineIsBlank
                        && !text.from(0, quotes.dialect()).text().strip().equalsIgnoreCase("USE")) {
                    return "";
                }
            } else if (!passComment()) {
                passCode(next);
            }
        }
        return "the statement is longer than " + StatementText.MAX_MEGABYTES
                + " MB, which only an INSERT, REPLACE, UPDATE or DELETE may be; split it";
    }

    /** A line that is a comment, or that Liquibase ignores. */
    private void passLine() throws IOException {
        String line = input.restOfLine();
        if (changelog.startsChangeset(line, input.line())) {
            pendingComment = line;
        } else {
            obey(line);
        }
    }

    /** The input or the changeset has ended the statement. Only a block that was closed can hide no other. */
    private String unclosed() {
        if (inVersionComment) {
            return "a version comment in this statement never closes";
        }
        boolean oracle = quotes.dialect().hasMode("ORACLE");
        return openBlocks > 0 && !oracle && countBlocks() > 0
                ? "a block in this statement has no END; if it has, put DELIMITER around the statement"
                : "";
    }

    private int countBlocks() {
        return Splitter.openBlocks(text.from(lastSemicolon, quotes.dialect()), openBlocks);
    }

    private boolean semicolonEnds() throws IOException {
        lineIsBlank = false;
        input.take();
        if (text.isKept() && !inVersionComment) {
            openBlocks = countBlocks();
            lastSemicolon = text.length() + 1;
        }
        if (openBlocks == 0 && !(inVersionComment && text.isKept())) {
            return true;
        }
        text.append(';');
        return false;
    }

    private void passCode(int next) throws IOException {
        lineIsBlank = false;
        if (next == '$' && quotes.passForeignCode(input, text)) {
            return;
        }
        if (next == '/' && input.peek(1) == '*') {
            inVersionComment = true;
            text.append(input.take());
        } else if (next == '*' && input.peek(1) == '/' && inVersionComment) {
            inVersionComment = false;
            text.append(input.take());
        }
        quotes.passCharacter(input, text);
        input.passUntil(marked, text);
    }

    private void passSpace() throws IOException {
        int space = input.take();
        if (space == '\r' && input.peek(0) != '\n') {

            space = '\n';
        }
        lineIsBlank |= space == '\n';
        text.append(space);
    }

    private boolean acceptDelimiter() throws IOException {
        for (int i = 0; i < delimiters.size(); i++) {
            if (delimiters.get(i).comesNext(input, lineIsBlank)) {
                input.skip(delimiters.get(i).text().length());
                lineIsBlank = false;
                return true;
            }
        }
        return false;
    }

    /** Takes a comment that no server runs, if one comes next. */
    private boolean passComment() throws IOException {
        int next = input.peek(0);
        if (next == '#' || (next == '-' && input.peek(1) == '-' && input.peek(2) <= ' ')) {
            input.restOfLine();
            return true;
        }
        if (next != '/' || input.peek(1) != '*' || input.peek(2) == '!' || input.at("/*M!")) {
            return false;
        }
        long line = input.line();
        input.skip(2);
        while (!input.at("*/")) {
            if (input.peek(0) == Input.END) {
                throw new BadScript(file + ":" + line, "the comment that opens here never closes");
            } else if (input.peek(0) == '\n' || input.peek(0) == '\r') {
                passSpace();
            } else {
                input.take();
            }
        }
        input.skip(2);
        text.append(' ');
        lineIsBlank = false;
        return true;
    }
}
