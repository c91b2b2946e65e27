package io.bdrproxy.admin.lint;

import io.bdrproxy.policy.lex.Ascii;
import io.bdrproxy.policy.lex.CharacterSet;
import io.bdrproxy.policy.lex.Dialect;
import java.io.IOException;
import java.util.Arrays;

/** Passes over quoted text, as a dialect reads it. Most of a dump's bytes go through here. */
final class Quotes {
    private final Dialect dialect;
    private final CharacterSet characterSet;
    private final boolean escapes;
    private final boolean doubleQuotesName;
    private final boolean[] marked;

    Quotes(Dialect dialect) {
        this.dialect = dialect;
        this.characterSet = dialect.characterSet();
        this.escapes = !dialect.hasMode("NO_BACKSLASH_ESCAPES");
        this.doubleQuotesName = dialect.hasMode("ANSI_QUOTES");
        this.marked = mark("'\"`\\\r\n");
    }

    Dialect dialect() {
        return dialect;
    }

    /** A table of these bytes, and of those that may start a character which ends like one of them. */
    boolean[] mark(String bytes) {
        boolean[] table = new boolean[256];
        Arrays.fill(table, 0x80, table.length, characterSet.joins(0xE0, '\\'));
        bytes.chars().forEach(value -> table[value] = true);
        return table;
    }

    /** Takes one character. */
    void passCharacter(Input input, StatementText text) throws IOException {
        int first = input.take();
        text.append(first);
        if (first >= 0x80 && characterSet.joins(first, input.peek(0))) {
            text.append(input.take());
        }
    }

    /** Takes a quote and all up to its match. A doubled quote passes as two texts. False if the input ends first. */
    boolean pass(Input input, StatementText text) throws IOException {
        int quote = input.take();
        text.append(quote);
        boolean escaping = escapes && (quote == '\'' || (quote == '"' && !doubleQuotesName));
        while (true) {
            input.passUntil(marked, text);
            int next = input.peek(0);
            passCharacter(input, text);
            if (next == quote || next == Input.END) {
                return next == quote;
            }
            if (next == '\\' && escaping) {
                text.append(input.take());
            }
        }
    }

    /** Takes a routine's body in another language, such as {@code $$ ... $$}, if one starts here. */
    boolean passForeignCode(Input input, StatementText text) throws IOException {
        var tag = new StringBuilder("$");
        while (tag.length() < Input.MAX_LOOK_AHEAD
                && input.peek(tag.length()) != '$'
                && Ascii.isWordByte(input.peek(tag.length()))) {
            tag.append(Character.toUpperCase((char) input.peek(tag.length())));
        }
        String whole = tag + "$";
        if (!dialect.server().hasDollarQuotes() || !input.at(whole) || !endsWithAs(text)) {
            return false;
        }
        for (int tags = 0; tags < 2 && input.peek(0) != Input.END; ) {
            boolean atTag = input.at(whole);
            tags += atTag ? 1 : 0;
            for (int i = atTag ? whole.length() : 1; i > 0; i--) {
                text.append(input.take());
            }
        }
        return true;
    }

    private boolean endsWithAs(StatementText text) {
        return text.from(Math.max(0, text.length() - 200), dialect).text().matches("(?is).*\\bAS\\s+");
    }
}
