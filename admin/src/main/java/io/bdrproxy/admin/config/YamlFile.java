package io.bdrproxy.admin.config;

import io.bdrproxy.cluster.service.TextFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.DocumentStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.schema.FailsafeSchema;

/** Reads one YAML document in which every scalar is text. The library's messages quote the file, so none is kept. */
final class YamlFile {
    private static final int MAX_DEPTH = 16;
    private static final LoadSettings YAML =
            LoadSettings.builder().setSchema(new FailsafeSchema()).build();
    private static final List<Slip> SLIPS = List.of(
            new Slip(Pattern.compile(" *\t\\s*[^\\s#]"), "it is indented with a tab; use spaces"),
            new Slip(Pattern.compile("```"), "it is a Markdown code fence; remove it"),
            new Slip(
                    Pattern.compile("[ \\w]*:?[\u00A0\u2007\u202F\u3000]"),
                    "it holds a no-break space, as text pasted from a web page may; use ordinary spaces"));

    private YamlFile() {}

    static Node read(Path file) throws SettingsException {
        String text;
        try {
            text = TextFile.read(file);
        } catch (IOException failure) {
            throw new SettingsException(String.valueOf(failure.getMessage()));
        }
        return parse(file, text, "site and backend");
    }

    /** @param needed the keys that it cannot do without */
    static Node parse(Path file, String text, String needed) throws SettingsException {
        try {
            requirePlainStructure(file, text);
            return new Compose(YAML)
                    .composeString(text)
                    .orElseThrow(() -> new SettingsException(file + " is empty; it needs at least " + needed));
        } catch (MarkedYamlEngineException failure) {
            throw syntaxError(file, text, failure);
        } catch (ReaderException failure) {
            throw new SettingsException(file + " holds a control character; save it as plain UTF-8 text");
        } catch (YamlEngineException | NumberFormatException failure) {
            throw new SettingsException(file + " is not valid YAML; put values with punctuation in single quotes");
        }
    }

    static int line(Optional<Mark> mark) {
        return mark.map(Mark::getLine).orElse(0) + 1;
    }

    /** Tags, anchors and aliases would silently eat the start of a password such as {@code !abc def}. */
    private static void requirePlainStructure(Path file, String text) throws SettingsException {
        int depth = 0;
        int documents = 0;
        for (Event event : new Parse(YAML).parseString(text)) {
            int line = line(event.getStartMark());
            if ((event instanceof NodeEvent node && node.getAnchor().isPresent())
                    || (event instanceof ScalarEvent scalar && scalar.getTag().isPresent())) {
                throw new SettingsException(
                        file,
                        line,
                        "YAML tags, anchors and aliases are not supported; put a value that begins with !, & or * in"
                                + " single quotes");
            }
            if (event instanceof DocumentStartEvent && ++documents > 1) {
                throw new SettingsException(file, line, "a second YAML document begins; the file must hold one");
            }
            if (event instanceof CollectionStartEvent && ++depth > MAX_DEPTH) {
                throw new SettingsException(file, line, "nested more than " + MAX_DEPTH + " deep");
            }
            if (event instanceof CollectionEndEvent) {
                depth--;
            }
        }
    }

    private static SettingsException syntaxError(Path file, String text, MarkedYamlEngineException failure) {
        boolean inValue = String.valueOf(failure.getContext()).startsWith("while scanning a");
        int line = line(inValue ? failure.getContextMark() : failure.getProblemMark());
        // The parser may notice a fault only on a later line.
        List<String> lines = text.lines().limit(line).toList();
        for (int i = 0; i < lines.size(); i++) {
            for (Slip slip : SLIPS) {
                if (slip.sign().matcher(lines.get(i)).lookingAt()) {
                    return new SettingsException(file, i + 1, "not valid YAML: " + slip.advice());
                }
            }
        }
        return new SettingsException(
                file,
                line,
                "not valid YAML: check the indentation and the space after the colon, close each quote and bracket,"
                        + " and put a value with punctuation (a password, [::1]:6033, ${NAME} inside braces) in"
                        + " single quotes");
    }

    /** A common way to break a file, and the start of a line that shows it. */
    private record Slip(Pattern sign, String advice) {}
}
