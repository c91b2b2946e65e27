package io.bdrproxy.it.links;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;

/** The test's end of one {@link ScriptedPlugin}. */
record Script(Path files) {
    Map<String, Object> entry(Path jar, String timeout) {
        return Map.of(
                "name",
                "scripted",
                "jar",
                jar.toString(),
                "timeout",
                timeout,
                "config",
                Map.of("files", files.toString()));
    }

    /** The hook is {@code applied}, {@code failed} or {@code query}. */
    void set(String hook, String order) throws IOException {
        Files.move(
                Files.writeString(Path.of(files + ".next"), order),
                Path.of(files + "." + hook),
                StandardCopyOption.ATOMIC_MOVE);
    }

    void reset() throws IOException {
        for (String file : List.of("applied", "failed", "query", "log")) {
            set(file, "");
        }
    }

    /** The other fields of the whole lines that begin with these. */
    List<List<String>> heard(String... first) throws IOException {
        byte[] bytes = Files.readAllBytes(Path.of(files + ".log"));
        String log = new String(bytes, UTF_8);
        return log.substring(0, log.lastIndexOf('\n') + 1)
                .lines()
                .map(line -> List.of(line.split("\t", -1)))
                .filter(fields -> fields.size() >= first.length
                        && fields.subList(0, first.length).equals(List.of(first)))
                .map(fields -> fields.subList(first.length, fields.size()))
                .toList();
    }

    /** The image after each change in a schema. */
    List<String> images(String schema) throws IOException {
        return heard("row", schema).stream().map(row -> row.get(2)).toList();
    }
}
