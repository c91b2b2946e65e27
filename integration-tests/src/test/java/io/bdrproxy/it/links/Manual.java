package io.bdrproxy.it.links;

import io.bdrproxy.it.harness.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** The code in the docs, so that tests run what readers are told to. */
final class Manual {
    private static final Pattern FENCED = Pattern.compile("```\\w+\\n(.*?)```", Pattern.DOTALL);

    private Manual() {}

    /** The first block on the page that holds the text. */
    static String block(String page, String text) throws IOException {
        return FENCED.matcher(Files.readString(Path.of("..", "docs", page)))
                .results()
                .map(found -> found.group(1))
                .filter(block -> block.contains(text))
                .findFirst()
                .orElseThrow(() -> new AssertionError(page + " has no block with " + text));
    }

    static String[] statements(String page, String text) throws IOException {
        return block(page, text).strip().split(";(\\n|$)");
    }

    static Command shell(String script, Path directory) {
        return Command.of("bash", "-e", "-o", "pipefail", "-c", script).directory(directory);
    }
}
