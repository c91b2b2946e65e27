package io.bdrproxy.it.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.bdrproxy.replicator.value.Json;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Text that becomes one of MySQL's documents is JSON to Jackson too, and the document says the same. */
final class JsonCheck {
    private static final ObjectMapper JACKSON =
            new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private static final Comparator<JsonNode> AS_DOUBLES = (one, other) ->
            one.equals(other) || (one.isNumber() && other.isNumber() && one.doubleValue() == other.doubleValue())
                    ? 0
                    : 1;

    private JsonCheck() {}

    static void run(Input input) throws IOException {
        UnaryOperator<byte[]> parser = input.pick(List.of(Json::ofText, Json::ofPrinted));
        byte[] text = input.rest();
        byte[] printed;
        try {
            printed = Json.text(parser.apply(text));
        } catch (IllegalArgumentException refused) {
            return;
        }
        assertThat(tree(printed).equals(AS_DOUBLES, tree(text)))
                .as(new String(printed, UTF_8))
                .isTrue();
        assertThat(Json.text(Json.ofPrinted(printed))).as("printed again").isEqualTo(printed);
        if (new String(text, ISO_8859_1).indexOf('\\') < 0) {
            assertThat(foreign(printed)).as("the bytes above ASCII").isEqualTo(foreign(text));
        }
    }

    private static JsonNode tree(byte[] text) throws IOException {
        return JACKSON.readTree(new String(text, UTF_8));
    }

    private static int[] foreign(byte[] text) {
        return IntStream.range(0, text.length)
                .map(i -> text[i])
                .filter(next -> next < 0)
                .sorted()
                .toArray();
    }
}
