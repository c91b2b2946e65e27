package io.bdrproxy.replicator.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The servers' character sets, with the ids by which the log names their collations. */
public enum CharacterSet {
    BINARY(1, "", "63"),
    ASCII(1, "US-ASCII", "11 65"),
    LATIN1(1, "windows-1252", "5 8 15 31 47-49 94"),
    UTF8MB3(3, "UTF-8", "33 76 83 192-215 223 576-579 2048-2303"),
    UTF8MB4(4, "UTF-8", "45 46 224-247 255-323 608-611 2304-2559"),
    UCS2(2, "UTF-16BE", "35 90 128-151 159 640-642 2560-2815"),
    UTF16(4, "UTF-16BE", "54 55 101-124 672-674 2816-3071"),
    UTF16LE(4, "UTF-16LE", "56 62"),
    UTF32(4, "UTF-32BE", "60 61 160-183 736-738 3072-3327"),
    ARMSCII8(1, "", "32 64"),
    BIG5(2, "Big5", "1 84"),
    CP1250(1, "windows-1250", "26 34 44 66 99"),
    CP1251(1, "windows-1251", "14 23 50-52"),
    CP1256(1, "windows-1256", "57 67"),
    CP1257(1, "windows-1257", "29 58 59"),
    CP850(1, "IBM850", "4 80"),
    CP852(1, "IBM852", "40 81"),
    CP866(1, "IBM866", "36 68"),
    CP932(2, "windows-31j", "95 96"),
    DEC8(1, "", "3 69"),
    EUCJPMS(3, "x-eucJP-Open", "97 98"),
    EUCKR(2, "x-windows-949", "19 85"),
    GB18030(4, "GB18030", "248-250"),
    GB2312(2, "GB2312", "24 86"),
    GBK(2, "GBK", "28 87"),
    GEOSTD8(1, "", "92 93"),
    GREEK(1, "ISO-8859-7", "25 70"),
    HEBREW(1, "ISO-8859-8", "16 71"),
    HP8(1, "", "6 72"),
    KEYBCS2(1, "", "37 73"),
    KOI8R(1, "KOI8-R", "7 74"),
    KOI8U(1, "KOI8-U", "22 75"),
    LATIN2(1, "ISO-8859-2", "2 9 21 27 77"),
    LATIN5(1, "ISO-8859-9", "30 78"),
    LATIN7(1, "ISO-8859-13", "20 41 42 79"),
    MACCE(1, "x-MacCentralEurope", "38 43"),
    MACROMAN(1, "x-MacRoman", "39 53"),
    SJIS(2, "Shift_JIS", "13 88"),
    SWE7(1, "", "10 82"),
    TIS620(1, "TIS-620", "18 89"),
    UJIS(3, "EUC-JP", "12 91");

    /** MariaDB numbers a NO PAD collation this much above its PAD twin. */
    private static final int NO_PAD = 1024;

    /** The servers' latin1 is windows-1252, with its five gaps filled from ISO 8859-1. */
    private static final String LATIN1_CHARACTERS = IntStream.range(0, 256)
            .mapToObj(code -> new String(new byte[] {(byte) code}, Charset.forName("windows-1252"))
                    .replace('\uFFFD', (char) code))
            .collect(joining());

    private static final Map<Integer, CharacterSet> BY_COLLATION = new HashMap<>();

    static {
        for (CharacterSet set : values()) {
            Pattern.compile("(\\d+)(?:-(\\d+))?")
                    .matcher(set.collations)
                    .results()
                    .forEach(range -> IntStream.rangeClosed(
                                    Integer.parseInt(range.group(1)),
                                    Integer.parseInt(range.group(range.group(2) == null ? 1 : 2)))
                            .forEach(id -> BY_COLLATION.put(id, set)));
        }
    }

    private final int longest;
    private final @Nullable Charset java;
    private final String collations;

    CharacterSet(int longest, String java, String collations) {
        this.longest = longest;
        this.java = !java.isEmpty() && Charset.isSupported(java) ? Charset.forName(java) : null;
        this.collations = collations;
    }

    public static Optional<CharacterSet> ofCollation(int id) {
        return Optional.ofNullable(BY_COLLATION.get(id / NO_PAD == 1 ? id - NO_PAD : id));
    }

    public static Optional<CharacterSet> named(String name) {
        return Stream.of(values())
                .filter(set -> set.toString().equals(name.equals("utf8") ? "utf8mb3" : name))
                .findAny();
    }

    /** The most bytes of one character. */
    public int longest() {
        return longest;
    }

    /** Whether bytes below 128, by themselves, are ASCII. */
    public boolean extendsAscii() {
        return this != UCS2 && this != UTF16 && this != UTF16LE && this != UTF32 && this != SWE7;
    }

    /** Whether Java's table for it is the servers', so that values may be converted from and to it. */
    public boolean isConvertible() {
        return switch (this) {
            case BIG5, CP866, CP932, EUCJPMS, GB18030, GREEK, HEBREW, KOI8U, SJIS, UJIS -> false;
            default -> java != null;
        };
    }

    /** The text of an ENUM's or SET's member. Where it cannot be decoded, each byte is a character. */
    public String label(byte[] value) {
        return decode(value).orElseGet(() -> new String(value, ISO_8859_1));
    }

    /** Empty if the bytes are not characters, or not known to be. */
    public Optional<String> decode(byte[] value) {
        if (this == LATIN1) {
            char[] text = new char[value.length];
            for (int i = 0; i < text.length; i++) {
                text[i] = LATIN1_CHARACTERS.charAt(value[i] & 0xFF);
            }
            return Optional.of(new String(text));
        }
        try {
            // Java's decoder of UTF-32 drops a leading U+FEFF, so it is given one to drop.
            byte[] bytes =
                    this == UTF32 ? new Buffer().bigEndian(0xFEFF, 4).add(value).take() : value;
            return java == null
                    ? Optional.empty()
                    : Optional.of(java.newDecoder()
                                    .decode(ByteBuffer.wrap(bytes))
                                    .toString())
                            // Java and the servers disagree on this one character.
                            .filter(text -> this != GBK || text.indexOf(0x2641) < 0);
        } catch (CharacterCodingException malformed) {
            return Optional.empty();
        }
    }

    /** Empty if this set lacks one of the characters. */
    public Optional<byte[]> encode(String text) {
        if (java == null
                || ((this == UTF8MB3 || this == UCS2) && text.codePointCount(0, text.length()) != text.length())) {
            return Optional.empty();
        }
        byte[] value;
        if (this == LATIN1) {
            value = new byte[text.length()];
            for (int i = 0; i < value.length; i++) {
                value[i] = (byte) LATIN1_CHARACTERS.indexOf(text.charAt(i));
            }
        } else {
            value = text.getBytes(java);
        }
        // Encoders put a question mark or a look-alike for what they lack.
        return decode(value).filter(text::equals).map(same -> value);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
