package io.bdrproxy.it.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A target's inputs, one to a line in {@code fuzz/TARGET.txt}. {@code %0a} stands for a byte, and # starts a comment. */
final class Seeds {
    private static final Pattern ESCAPE = Pattern.compile("%(\\p{XDigit}{2})");

    private Seeds() {}

    static List<String> lines(Target target) throws IOException {
        try (InputStream file = Seeds.class.getResourceAsStream("/fuzz/" + target.label() + ".txt")) {
            return new String(file.readAllBytes(), ISO_8859_1)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .toList();
        }
    }

    static byte[] decode(String line) {
        return ESCAPE.matcher(line)
                .replaceAll(
                        escape -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(escape.group(1), 16))))
                .getBytes(ISO_8859_1);
    }

    static String encode(byte[] input) {
        var line = new StringBuilder();
        for (byte next : input) {
            boolean plain = next >= ' ' && next < 0x7F && next != '%' && next != '#';
            line.append(plain ? Character.toString(next) : "%" + HexFormat.of().toHexDigits(next));
        }
        return line.toString();
    }
}
