package io.bdrproxy.admin.demo;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What an {@link AgreeableServer} answers: enough for a comparison of two sites to find one row that differs. Each block
 * of {@code answers.txt} has a text that the query holds, the names of the columns, and the rows.
 */
final class Answers {
    private static final List<String> OK = List.of("\0\0\0\2\0\0\0");
    private static final String EOF = "\376\0\0\2\0";
    private static final int LONGEST_SHORT_TEXT = 250;

    private final List<List<String>> blocks;

    Answers(String site, String other) throws IOException {
        try (InputStream input = requireNonNull(Answers.class.getResourceAsStream("answers.txt"))) {
            String text = new String(input.readAllBytes(), US_ASCII)
                    .replace("{site}", site)
                    .replace("{other}", other);
            blocks = Stream.of(text.split("\\R\\R"))
                    .map(block -> block.lines().toList())
                    .toList();
        }
    }

    /** The packets, with a character for each byte. Any other query has no rows, and any other command succeeds. */
    List<String> to(String command) {
        for (List<String> block : blocks) {
            if (command.contains(block.getFirst())) {
                return result(block.get(1), block.subList(2, block.size()));
            }
        }
        return command.startsWith("\3SELECT") || command.startsWith("\3SHOW") ? result("none", List.of()) : OK;
    }

    private static List<String> result(String names, List<String> rows) {
        List<String> packets = new ArrayList<>();
        packets.add(Character.toString((int) cells(names).count()));
        cells(names).forEach(name -> packets.add("\3def\0\0\0" + name + "\0\14-\0\77\0\0\0\375\0\0\0\0\0"));
        packets.add(EOF);
        rows.forEach(row -> packets.add(cells(row).collect(joining())));
        packets.add(EOF);
        return packets;
    }

    /** Each with its length before it. */
    private static Stream<String> cells(String line) {
        return Stream.of(line.split("\\|", -1)).map(cell -> {
            int length = cell.length();
            return (length <= LONGEST_SHORT_TEXT
                            ? "" + (char) length
                            : "\374" + (char) (length & 0xFF) + (char) (length >> 8))
                    + cell;
        });
    }
}
