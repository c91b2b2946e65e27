package io.bdrproxy.policy.lex;

/** The bytes that mean the same in every character set, unless they are the second half of a character. */
public final class Ascii {
    private Ascii() {}

    public static boolean isSpace(int value) {
        return value == ' ' || (value >= '\t' && value <= '\r');
    }

    public static boolean isWordByte(int value) {
        int lower = value | 0x20;
        return (lower >= 'a' && lower <= 'z') || (value >= '0' && value <= '9') || value == '_' || value == '$';
    }
}
