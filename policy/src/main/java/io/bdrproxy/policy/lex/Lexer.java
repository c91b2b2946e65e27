package io.bdrproxy.policy.lex;

import io.bdrproxy.policy.lex.Token.Kind;
import java.util.Arrays;

/** Resolves comments and quoting. Tokens inside a version comment that the server runs come out like any others. */
final class Lexer {
    private final Sql sql;
    private final byte[] bytes;
    private final int end;
    private final Dialect dialect;
    private int position;
    private boolean inRunningComment;

    /** Where the last name ended. After a dot that touches it, even {@code 1e5} is a name. */
    private int nameEnd = -2;

    Lexer(Sql sql) {
        this.sql = sql;
        this.bytes = sql.bytes;
        this.end = sql.end();
        this.dialect = sql.dialect();
        this.position = sql.start();
        this.inRunningComment = sql.startsInComment;
    }

    Token next() {
        while (position < end) {
            int start = position;
            int current = at(start);
            if (isSpace(current)) {
                position++;
            } else if (current == '#' || (current == '-' && at(start + 1) == '-' && endsDashes(at(start + 2)))) {
                skipLine();
            } else if (current == '/' && at(start + 1) == '*') {
                if (!openComment()) {
                    return token(Kind.UNCLOSED, start, end);
                }
            } else if (inRunningComment && current == '*' && at(start + 1) == '/') {
                inRunningComment = false;
                position += 2;
            } else {
                return tokenAt(start, current);
            }
        }
        return token(Kind.END, end, end);
    }

    private Token tokenAt(int start, int current) {
        if (current == '\'' || (current == '"' && !dialect.hasMode("ANSI_QUOTES"))) {
            return quoted(Kind.STRING, start, current);
        }
        if (current == '`' || current == '"') {
            return quoted(Kind.QUOTED_NAME, start, current);
        }
        if (current == '[' && dialect.server().mariaDb() && dialect.hasMode("MSSQL")) {
            return quoted(Kind.QUOTED_NAME, start, ']');
        }
        if (current == '$' && dialect.server().hasDollarQuotes() && dollarTagEnd(start) > start) {
            return dollarQuoted(start, dollarTagEnd(start) - start);
        }
        int stop = numberEnd(start);
        if (stop > start) {
            return token(Kind.WORD, start, stop);
        }
        while (isWordByte(at(stop))) {
            stop += width(stop);
        }
        if (stop == start) {
            return token(Kind.SYMBOL, start, start + 1);
        }
        nameEnd = stop;
        return token(Kind.WORD, start, stop);
    }

    /** A name may start with digits, but a fraction or an exponent ends its token: {@code 1.0UNIQUE} has a keyword. */
    private int numberEnd(int start) {
        boolean afterDot = start > sql.start() && at(start - 1) == '.';
        int stop = digitsEnd(start);
        boolean afterWholePart = afterDot && start - 1 > sql.start() && digitsEnd(start - 2) >= start - 1;
        if ((stop == start && !afterWholePart) || (afterDot && nameEnd == start - 1)) {
            return start;
        }
        if ((at(stop) | 0x20) == 'e') {
            int exponent = at(stop + 1) == '+' || at(stop + 1) == '-' ? stop + 2 : stop + 1;
            if (digitsEnd(exponent) > exponent) {
                return digitsEnd(exponent);
            }
        }
        return afterDot || !isWordByte(at(stop)) ? stop : start;
    }

    private int digitsEnd(int start) {
        int stop = start;
        while (at(stop) >= '0' && at(stop) <= '9') {
            stop++;
        }
        return stop;
    }

    private Token quoted(Kind kind, int start, int quote) {
        int i = start + 1;
        while (i < end) {
            int current = at(i);
            if (current == quote) {
                if (at(i + 1) != quote) {
                    nameEnd = kind == Kind.QUOTED_NAME ? i + 1 : nameEnd;
                    return token(kind, start, i + 1);
                }
                i += 2;
            } else if (current == '\\' && kind == Kind.STRING && !dialect.hasMode("NO_BACKSLASH_ESCAPES")) {
                i += 2;
            } else {
                i += width(i);
            }
        }
        return token(Kind.UNCLOSED, start, end);
    }

    /** Where a tag such as {@code $$} or {@code $js$} ends, or its start if there is none. A name may follow . or @. */
    private int dollarTagEnd(int start) {
        int stop = start + 1;
        while (at(stop) != '$' && isWordByte(at(stop))) {
            stop += width(stop);
        }
        boolean inName = start > sql.start() && (at(start - 1) == '.' || at(start - 1) == '@');
        return at(stop) == '$' && !inName ? stop + 1 : start;
    }

    private Token dollarQuoted(int start, int tag) {
        for (int i = start + tag; i + tag <= end; i++) {
            if (Arrays.equals(bytes, i, i + tag, bytes, start, start + tag)) {
                return token(Kind.FOREIGN_CODE, start, i + tag);
            }
        }
        return token(Kind.UNCLOSED, start, end);
    }

    private void skipLine() {
        while (position < end && bytes[position] != '\n' && bytes[position] != 0) {
            position++;
        }
    }

    /** Enters a comment that runs, or skips one that does not. False if a skipped one never closes. */
    private boolean openComment() {
        ServerVersion server = dialect.server();
        boolean mariaDbSyntax = server.mariaDb() && at(position + 2) == 'M' && at(position + 3) == '!';
        if (!mariaDbSyntax && at(position + 2) != '!') {
            position += 2;
            return skipComment(0);
        }
        position += mariaDbSyntax ? 4 : 3;
        int digits = versionDigits(server);
        int version = 0;
        for (int i = 0; i < digits; i++) {
            version = version * 10 + at(position++) - '0';
        }
        if (server.runsComment(version, mariaDbSyntax)) {
            inRunningComment = true;
            return true;
        }
        return skipComment(1);
    }

    private int versionDigits(ServerVersion server) {
        int digits = Math.min(6, digitsEnd(position) - position);
        if (digits < 5) {
            return 0;
        }
        boolean takesSixth = server.mariaDb() || (server.id() >= 80034 && isSpace(at(position + 6)));
        return takesSixth ? digits : 5;
    }

    /** A skipped version comment may hold one level of comments; an ordinary one holds none. */
    private boolean skipComment(int nestingLeft) {
        while (position < end) {
            if (nestingLeft > 0 && at(position) == '/' && at(position + 1) == '*') {
                position += 2;
                skipComment(nestingLeft - 1);
            } else if (at(position) == '*' && at(position + 1) == '/') {
                position += 2;
                return true;
            } else {
                position++;
            }
        }
        return false;
    }

    private boolean isSpace(int value) {
        return Ascii.isSpace(value) || (value >= 0x80 && dialect.characterSet().isSpace(value));
    }

    private boolean endsDashes(int value) {
        return value <= ' '
                || value == 0x7F
                || isSpace(value)
                || (value >= 0x80 && dialect.characterSet().isControl(value));
    }

    private boolean isWordByte(int value) {
        return Ascii.isWordByte(value) || (value >= 0x80 && !isSpace(value));
    }

    private int width(int index) {
        return bytes[index] < 0 && dialect.characterSet().joins(at(index), at(index + 1)) ? 2 : 1;
    }

    private int at(int index) {
        return index < end ? bytes[index] & 0xFF : -1;
    }

    private Token token(Kind kind, int start, int stop) {
        position = stop;
        return new Token(kind, sql, start, stop, inRunningComment);
    }
}
