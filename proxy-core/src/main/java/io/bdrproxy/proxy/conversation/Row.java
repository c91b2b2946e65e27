package io.bdrproxy.proxy.conversation;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bdrproxy.protocol.message.TextResult;
import org.jspecify.annotations.Nullable;

/** The values that {@link Conversation#select} asked for. */
public record Row(TextResult result) {
    /** The value's own bytes, whatever {@code character_set_results} says. */
    public byte @Nullable [] bytes(int column) {
        return result.value(0, column + 1);
    }

    /** One of the server's own strings, or the empty string for NULL. */
    public String text(int column) {
        return result.text(0, column + 1, UTF_8);
    }
}
