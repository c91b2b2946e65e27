package io.bdrproxy.policy.lex;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.Locale;

/** A character set that a client may write in: how its bytes group, and which of them are white space. */
public record CharacterSet(String name) {
    public static final CharacterSet UTF8MB4 = new CharacterSet("utf8mb4");

    public CharacterSet {
        name = name.toLowerCase(Locale.ROOT);
    }

    /** The JDK's nearest character set. Those that it lacks all agree with Latin-1 on ASCII. */
    public Charset java() {
        return switch (name) {
            case "utf8", "utf8mb3", "utf8mb4", "binary" -> UTF_8;
            case "latin1" -> Charset.forName("windows-1252");
            case "ucs2", "utf16" -> UTF_16BE;
            case "utf16le" -> UTF_16LE;
            case "latin7" -> Charset.forName("ISO-8859-13");
            case "cp932" -> Charset.forName("windows-31j");
            case "ujis", "eucjpms" -> Charset.forName("EUC-JP");
            case "euckr" -> Charset.forName("x-windows-949");
            case "koi8r" -> Charset.forName("KOI8-R");
            case "koi8u" -> Charset.forName("KOI8-U");
            case "macce" -> Charset.forName("x-MacCentralEurope");
            default -> Charset.forName(name, ISO_8859_1);
        };
    }

    /** Whether the server takes this byte, which is above ASCII, for white space. */
    boolean isSpace(int high) {
        return switch (name) {
            case "latin1", "latin2", "latin5", "latin7", "cp1250", "dec8", "greek", "hebrew", "armscii8", "geostd8" ->
                high == 0xA0;
            case "cp852", "cp866", "keybcs2" -> high == 0xFF;
            default -> false;
        };
    }

    /** Whether the server takes this byte, which is above ASCII, for a control character, after which -- is a comment. */
    boolean isControl(int high) {
        String controls = switch (name) {
            case "cp1250" -> "\201\203\210\220\230\200";
            case "cp850" -> "\377";
            case "hebrew" -> "\375\376";
            case "hp8" -> "\261\262\362\363\364\365\377";
            case "latin7" -> "\201\203\210\212\214\220\230\232\234\237\241\245";
            case "macroman" -> "\200\313\345";
            default -> "";
        };
        return controls.indexOf(high) >= 0 || (name.equals("hp8") && high <= 0xA0);
    }

    /** Whether the two bytes are one character whose second half could pass for ASCII, such as a backslash. */
    public boolean joins(int first, int second) {
        return switch (name) {
            case "gbk" -> within(first, 0x81, 0xFE) && (within(second, 0x40, 0x7E) || within(second, 0x80, 0xFE));
            // Both halves of a four-byte character end in a digit, so they can be taken as two pairs.
            case "gb18030" ->
                within(first, 0x81, 0xFE)
                        && (within(second, 0x30, 0x39) || within(second, 0x40, 0x7E) || within(second, 0x80, 0xFE));
            case "big5" -> within(first, 0xA1, 0xF9) && (within(second, 0x40, 0x7E) || within(second, 0xA1, 0xFE));
            case "sjis", "cp932" ->
                (within(first, 0x81, 0x9F) || within(first, 0xE0, 0xFC))
                        && (within(second, 0x40, 0x7E) || within(second, 0x80, 0xFC));
            default -> false;
        };
    }

    private static boolean within(int value, int low, int high) {
        return value >= low && value <= high;
    }
}
