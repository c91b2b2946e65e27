package io.bdrproxy.policy.ddl;

import io.bdrproxy.policy.lex.Token;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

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
            Pattern.compile("0x\\p{XDigit}++|0b[01]++|(\\d++\\.?+\\d*+|\\.\\d++)([eE][-+]?+\\d++)?+");
    private static final int MOST_TOKENS_IN_A_NUMBER = 5;
    private static final Pattern LONG_OPERATOR = Pattern.compile("<=>|->>|<=|>=|<>|!=|<<|>>|\\|\\||&&|->");
    private static final Set<String> LITERAL_PREFIXES = Set.of("X", "B", "N");

    static Term word(String text) {
        return new Term(Kind.WORD, text);
    }

    private static Term of(Token token) {
        return switch (token.kind()) {
            case STRING ->
                new Term(Kind.LITERAL, "'" + token.value().replace("\\", "\\\\").replace("'", "''") + "'");
            case WORD, QUOTED_NAME ->
                token.kind() == Token.Kind.WORD && token.keyword().chars().allMatch(letter -> letter < 0x80)
                        ? word(token.keyword())
                        : new Term(Kind.NAME, ObjectName.quote(token.value()));
            case SYMBOL -> new Term(Kind.SYMBOL, token.text());
            case FOREIGN_CODE, UNCLOSED, END -> throw new NotUnderstood(token);
        };
    }

    /** Takes exactly one token. */
    static Term take(Cursor cursor) {
        cursor.countTerm();
        return of(cursor.take());
    }

    static Term read(Cursor cursor) {
        Term joined = readJoined(cursor);
        return joined != null ? joined : readPrefixed(cursor);
    }

    /** The longest number or operator that comes next, if one does. */
    private static @Nullable Term readJoined(Cursor cursor) {
        char first = joins(cursor, 0) ? cursor.peek().text().charAt(0) : ' ';
        boolean number = first == '.' || Character.isDigit(first);
        if (!number && "<>-!|&".indexOf(first) < 0) {
            return null;
        }
        var text = new StringBuilder();
        int[] ends = new int[MOST_TOKENS_IN_A_NUMBER];
        int count = 0;
        while (count < ends.length && joins(cursor, count)) {
            ends[count] = text.append(cursor.peek(count).text()).length();
            count++;
        }
        Matcher match = (number ? NUMBER : LONG_OPERATOR).matcher(text);
        // A match that ends inside a token is the start of a name, such as 1st.
        int last = match.lookingAt() ? Arrays.binarySearch(ends, 0, count, match.end()) : -1;
        if (last < 0) {
            return null;
        }
        cursor.countTerm();
        for (int i = 0; i <= last; i++) {
            cursor.next();
        }
        return new Term(number ? Kind.LITERAL : Kind.SYMBOL, match.group());
    }

    private static boolean joins(Cursor cursor, int index) {
        Token token = cursor.peek(index);
        return (token.kind() == Token.Kind.WORD || token.kind() == Token.Kind.SYMBOL)
                && (index == 0 || cursor.peek(index - 1).end() == token.start());
    }

    private static Term readPrefixed(Cursor cursor) {
        boolean prefixed = atPrefixedString(cursor);
        Term term = take(cursor);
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
