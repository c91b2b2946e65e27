package io.bdrproxy.admin.lint;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;

/** Text that ends a statement for the tool that sends it, and that the server never sees. */
record Delimiter(String text, Place place) {
    /** Where on its line it must stand. */
    enum Place {
        ANYWHERE,
        AT_THE_END,
        ALONE
    }

    Delimiter {
        // Compared with bytes, in which only ASCII letters have a case.
        var upper = new StringBuilder();
        for (byte value : text.getBytes(UTF_8)) {
            upper.append((char) (value >= 'a' && value <= 'z' ? value - ' ' : value & 0xFF));
        }
        text = upper.toString();
    }

    boolean comesNext(Input input, boolean lineIsBlank) throws IOException {
        if (!input.at(text) || (place == Place.ALONE && !lineIsBlank)) {
            return false;
        }
        int after = text.length();
        while (after < Input.MAX_LOOK_AHEAD && (input.peek(after) == ' ' || input.peek(after) == '\t')) {
            after++;
        }
        int next = input.peek(after);
        return place == Place.ANYWHERE || next == '\n' || next == '\r' || next == Input.END;
    }
}
