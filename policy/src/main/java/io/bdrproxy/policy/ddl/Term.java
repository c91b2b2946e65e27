package io.bdrproxy.policy.ddl;

import io.bdrproxy.policy.lex.Token;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A token, or the few that make one number, literal or operator, in a spelling that means the same in every
 * {@code sql_mode} and character set. Text made of terms holds no comment, and no quote that a value could close.
 */
record Term(Kind kind, String text) {
    enum Kind {
        LITERAL,
        /** A character set's name before a literal, such as {@code _utf8mb4}. */
        INTRODUCER,
        /** A bare word of ASCII, in upper case. */
        WORD,
        /** Any other name, in backticks. */
        NAME,
        SYMBOL
    }

    private static final Pattern NUMBER =
            Pattern.compile("(\\d++\\.?+\\d*+|\\.\\d++)([eE][-+]?+\\d++)?+|0x\\p{XDigit}++|0b[01]++");
    private static final int MOST_TOKENS_IN_A_NUMBER = 5;
    private static final Set<String> LONG_OPERATORS = Words.of("<=> ->> <= >= <> != << >> || && ->");
    private static final Set<String> LITERAL_PREFIXES = Set.of("X", "B", "N");

    static Term word(String text) {
        return new Term(Kind.WORD, text);
    }

    static Term of(Token token) {
        return switch (token.kind()) {
            case STRING ->
                new Term(Kind.LITERAL, "'" + token.value().replace("\\", "\\\\").replace("'", "''") + "'");
            case WORD, QUOTED_NAME ->
                token.kind() == Token.Kind.WORD && token.keyword().chars().allMatch(letter -> letter < 0x80)
                        ? word(token.keyword())
                        : new Term(Kind.NAME, ObjectName.quote(token.value()));
            case SYMBOL -> new Term(Kind.SYMBOL, token.text());
            case UNCLOSED, END -> throw new NotUnderstood(token);
        };
    }

    static Term read(Cursor cursor) {
        String joined = "";
        Term longest = null;
        int length = 0;
        for (int i = 0; i < MOST_TOKENS_IN_A_NUMBER && joins(cursor, i); i++) {
            joined = joined.concat(cursor.peek(i).text());
            boolean operator = LONG_OPERATORS.contains(joined);
            if (operator || NUMBER.matcher(joined).matches()) {
                longest = new Term(operator ? Kind.SYMBOL : Kind.LITERAL, joined);
                length = i + 1;
            }
        }
        for (int i = 0; i < length; i++) {
            cursor.next();
        }
        return longest != null ? longest : readPrefixed(cursor);
    }

    private static boolean joins(Cursor cursor, int index) {
        Token token = cursor.peek(index);
        return (token.kind() == Token.Kind.WORD || token.kind() == Token.Kind.SYMBOL)
                && (index == 0 || cursor.peek(index - 1).end() == token.start());
    }

    private static Term readPrefixed(Cursor cursor) {
        boolean prefixed = atPrefixedString(cursor);
        Term term = of(cursor.take());
        if (prefixed) {
            return new Term(Kind.LITERAL, term.text + of(cursor.next()).text);
        }
        if (term.is("\\") && cursor.accept("N")) {
            return word("NULL");
        }
        boolean introduces = term.kind == Kind.WORD
                && term.text.startsWith("_")
                && (cursor.peek().kind() == Token.Kind.STRING
                        || atPrefixedString(cursor)
                        || cursor.peek().keyword().startsWith("0"));
        return introduces ? new Term(Kind.INTRODUCER, term.text) : term;
    }

    private static boolean atPrefixedString(Cursor cursor) {
        return cursor.atAny(LITERAL_PREFIXES)
                && cursor.peek(1).kind() == Token.Kind.STRING
                && cursor.peek(1).start() == cursor.peek().end();
    }

    /** Spaces keep two symbols from making a comment. The servers want none between a function and its bracket. */
    static String join(List<Term> terms) {
        var sql = new StringBuilder();
        String previous = ".";
        for (Term term : terms) {
            sql.append(term.is("(") || term.is(".") || previous.equals(".") ? "" : " ")
                    .append(term.text);
            previous = term.text;
        }
        return sql.toString();
    }

    /** Whether this is the keyword or the symbol. A literal or a name in quotes never is. */
    boolean is(String keywordOrSymbol) {
        return text.equals(keywordOrSymbol);
    }

    boolean isName() {
        return kind == Kind.WORD || kind == Kind.NAME;
    }
}
