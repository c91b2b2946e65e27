package io.bdrproxy.policy.lex;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;

/**
 * One token. It points into the statement's bytes, and makes a string only when asked.
 *
 * @param inComment whether it stands in a version comment that runs
 */
public record Token(Kind kind, Sql source, int start, int end, boolean inComment) {
    /** What a token is. */
    public enum Kind {
        /** A keyword, a bare name, or a run of digits and letters such as {@code 12}, {@code 1e-5} or {@code 0x1F}. */
        WORD,
        /** A name in backticks, or in other quotes under ANSI_QUOTES or MSSQL. */
        QUOTED_NAME,
        STRING,
        /** The body of a routine in another language, between two tags such as {@code $$}. */
        FOREIGN_CODE,
        /** One byte of punctuation; {@code <=} is two tokens, {@code 1.5} three and {@code @a} two. */
        SYMBOL,
        /** A quote or a comment that never closes. It reaches to the end of the text. */
        UNCLOSED,
        END
    }

    /** Whether this is the keyword, which the caller gives in upper case. */
    public boolean is(String keyword) {
        if (kind != Kind.WORD || end - start != keyword.length()) {
            return false;
        }
        for (int i = 0; i < keyword.length(); i++) {
            if (upper(source.bytes[start + i]) != keyword.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    public boolean is(char symbol) {
        return kind == Kind.SYMBOL && source.bytes[start] == symbol;
    }

    public boolean isName() {
        return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
    }

    /** A word in upper case, for a switch; the empty string for any other token. */
    public String keyword() {
        if (kind != Kind.WORD) {
            return "";
        }
        char[] word = new char[end - start];
        for (int i = 0; i < word.length; i++) {
            word[i] = upper(source.bytes[start + i]);
        }
        return new String(word);
    }

    /** The JDK would also turn one of Latin-1's letters into SS, and so a name into a keyword. */
    private static char upper(byte letter) {
        return (char) (letter >= 'a' && letter <= 'z' ? letter - 32 : letter & 0xFF);
    }

    /** The SQL from this token up to an offset. Unlike a plain slice, it may start inside a version comment. */
    public Sql through(int offset) {
        return new Sql(source.bytes, start, offset, source.dialect(), inComment);
    }

    /** The token as it was written, with its quotes. */
    public String text() {
        return decode(source.slice(start, end).toBytes());
    }

    /** A name or a string without its quotes and escapes. */
    public String value() {
        return kind == Kind.STRING || kind == Kind.QUOTED_NAME ? decode(unquote()) : text();
    }

    private byte[] unquote() {
        byte[] bytes = source.bytes;
        byte quote = bytes[end - 1];
        var value = new ByteArrayOutputStream(end - start);
        for (int i = start + 1; i < end - 1; i++) {
            byte current = bytes[i];
            if (current < 0 && source.dialect().characterSet().joins(current & 0xFF, bytes[i + 1] & 0xFF)) {
                value.write(current);
                value.write(bytes[++i]);
            } else if (current == '\\'
                    && kind == Kind.STRING
                    && !source.dialect().hasMode("NO_BACKSLASH_ESCAPES")) {
                unescape(bytes[++i], value);
            } else {
                value.write(current == quote ? bytes[++i] : current);
            }
        }
        return value.toByteArray();
    }

    private static void unescape(byte escaped, ByteArrayOutputStream value) {
        if (escaped == '%' || escaped == '_') {
            value.write('\\');
        }
        int special = "0bnrtZ".indexOf(escaped);
        value.write(special < 0 ? escaped : "\0\b\n\r\t\032".charAt(special));
    }

    private String decode(byte[] bytes) {
        for (byte current : bytes) {
            if (current < 0) {
                return new String(bytes, source.dialect().characterSet().java());
            }
        }
        return new String(bytes, ISO_8859_1);
    }
}
