package io.bdrproxy.admin.config;

import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.site.Site;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** One setting, to be read as the type that its key calls for. */
record Value(Source source, String path, NodeTuple entry) {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\$\\{|\\$\\{(?:([A-Za-z_]\\w*+)})?");
    private static final Pattern ADDRESS =
            Pattern.compile("(?:\\[([0-9A-Fa-f:.]{2,45}(?:%[\\w.-]+)?)]|(?!\\d+$)([\\w.-]{1,254}))(?::(\\d{1,5}))?");
    private static final Pattern DURATION = Pattern.compile("(\\d{1,9}) ?(ms|s|m|h|)");
    private static final Pattern NUMBER = Pattern.compile("\\d{1,9}");
    private static final Pattern CURLY_QUOTES = Pattern.compile("[\u2018\u201C].*[\u2019\u201D]");
    private static final int MAX_PORT = 65_535;

    SettingsException error(String problem) {
        return source.error(entry.getKeyNode(), path + " " + problem);
    }

    Section section() throws SettingsException {
        if (entry.getValueNode() instanceof ScalarNode scalar
                && scalar.getValue().isEmpty()) {
            throw error("is empty; indent its keys under it (" + String.join(", ", Keys.of(path)) + ")");
        }
        return new Section(source, path, entry.getValueNode());
    }

    /** The items of a list. An error in one names that item's line. */
    List<Value> items(String example) throws SettingsException {
        if (!(entry.getValueNode() instanceof SequenceNode list)) {
            throw error("must be a list, such as " + example);
        }
        return list.getValue().stream()
                .map(item -> new Value(source, path, new NodeTuple(item, item)))
                .toList();
    }

    /** The entries of a mapping whose keys are not ours to know. */
    Map<String, String> texts(String example) throws SettingsException {
        if (!(entry.getValueNode() instanceof MappingNode mapping)) {
            throw error("must hold 'key: value' pairs, such as " + example);
        }
        Map<String, String> texts = new LinkedHashMap<>();
        for (NodeTuple pair : mapping.getValue()) {
            String key = pair.getKeyNode() instanceof ScalarNode scalar ? scalar.getValue() : "";
            // Between braces, the rest of a value that holds a comma looks like a key with no value. It may be a
            // password.
            if (!Keys.looksLikeKey(key)
                    || (mapping.getFlowStyle() == FlowStyle.FLOW
                            && pair.getValueNode() instanceof ScalarNode empty
                            && empty.isPlain()
                            && empty.getValue().isEmpty())) {
                throw source.error(
                        pair.getKeyNode(),
                        path + " must hold 'key: value' pairs; put a value that holds a comma in single quotes");
            }
            var value = new Value(source, Keys.path(path, key), pair);
            if (texts.put(key, value.text()) != null) {
                throw value.error("is given twice");
            }
        }
        return Collections.unmodifiableMap(texts);
    }

    /** The entries of a mapping from names that the user chooses, in their order. */
    Map<String, Value> named(String example) throws SettingsException {
        if (!(entry.getValueNode() instanceof MappingNode mapping)
                || mapping.getValue().isEmpty()) {
            throw error("must hold names with their settings, such as " + example);
        }
        Map<String, Value> values = new LinkedHashMap<>();
        for (NodeTuple pair : mapping.getValue()) {
            String name = pair.getKeyNode() instanceof ScalarNode scalar ? scalar.getValue() : "";
            if (!Site.NAME.matcher(name).matches()) {
                throw source.error(pair.getKeyNode(), "a name in " + path + " must be " + SettingsReader.NAME);
            }
            var value = new Value(source, Keys.path(path, name), pair);
            if (values.put(name, value) != null) {
                throw value.error("is given twice");
            }
        }
        return values;
    }

    /** The value with each {@code ${NAME}} replaced. What a variable holds is never read as YAML, nor replaced again. */
    String text() throws SettingsException {
        if (!(entry.getValueNode() instanceof ScalarNode scalar)) {
            throw error("must be a single value; put it in single quotes if it begins with [, { or -");
        }
        String written = scalar.getValue();
        if (scalar.isPlain() && written.isEmpty()) {
            throw error("has no value; put it in single quotes if it begins with #");
        }
        if (written.contains("\n")
                || (scalar.isPlain() && YamlFile.line(scalar.getStartMark()) != YamlFile.line(scalar.getEndMark()))) {
            throw error("runs on over a line end; write it on one line, and check the next line's indentation");
        }
        if (scalar.isPlain() && CURLY_QUOTES.matcher(written).matches()) {
            throw error("is in curly quotes, which YAML does not take for quotes; use straight ones");
        }
        var text = new StringBuilder();
        Matcher reference = REFERENCE.matcher(written);
        while (reference.find()) {
            reference.appendReplacement(text, Matcher.quoteReplacement(replacement(reference)));
        }
        return reference.appendTail(text).toString();
    }

    private String replacement(Matcher reference) throws SettingsException {
        if (reference.group().equals("$${")) {
            return "${";
        }
        String name = reference.group(1);
        if (name == null) {
            throw error("holds a ${ that does not begin a ${NAME}; write $${ for a literal ${");
        }
        if (source.file().equals(DocumentFormat.NAME)) {
            throw error("holds a ${NAME}, and the cluster document takes no environment variables");
        }
        String value = source.environment().get(name);
        if (value == null) {
            throw error("needs the environment variable " + name + ", which is not set");
        }
        return value;
    }

    /** The value, which must have this form. */
    Matcher matching(Pattern form, String expected) throws SettingsException {
        Matcher matcher = form.matcher(text());
        if (!matcher.matches()) {
            throw error("must be " + expected);
        }
        return matcher;
    }

    Address address(OptionalInt defaultPort, String example) throws SettingsException {
        String expected = "a host and a port from 1 to " + MAX_PORT + ", such as " + example;
        Matcher address = matching(ADDRESS, expected);
        int port = address.group(3) == null ? defaultPort.orElse(0) : Integer.parseInt(address.group(3));
        if (port < 1 || port > MAX_PORT) {
            throw error("must be " + expected);
        }
        return new Address(address.group(address.group(1) == null ? 2 : 1), port);
    }

    int number(int least, int most) throws SettingsException {
        String expected = "a whole number from " + least + " to " + most + ", in digits alone";
        int number = Integer.parseInt(matching(NUMBER, expected).group());
        if (number < least || number > most) {
            throw error("must be " + expected);
        }
        return number;
    }

    Duration duration(Duration least, Duration most) throws SettingsException {
        String expected =
                "a time from " + (least.toMillisPart() == 0 ? least.toSeconds() + "s" : least.toMillis() + "ms")
                        + " to " + most.toSeconds() + "s, such as 8s or 500ms";
        Matcher time = matching(DURATION, expected);
        long amount = Long.parseLong(time.group(1));
        Duration duration = switch (time.group(2)) {
            case "ms" -> Duration.ofMillis(amount);
            case "m" -> Duration.ofMinutes(amount);
            case "h" -> Duration.ofHours(amount);
            default -> Duration.ofSeconds(amount);
        };
        if (duration.compareTo(least) < 0 || duration.compareTo(most) > 0) {
            throw error("must be " + expected);
        }
        return duration;
    }

    boolean flag() throws SettingsException {
        return switch (text().toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw error("must be true or false");
        };
    }

    /** A path, taken from the settings file's directory if it is relative. */
    Path file() throws SettingsException {
        String name = text();
        if (name.isEmpty() || name.contains("\n") || name.contains("-----BEGIN")) {
            throw error("must be the path of a file, not its content");
        }
        try {
            return source.file().toAbsolutePath().resolveSibling(name);
        } catch (InvalidPathException invalid) {
            throw error("is not a valid path: " + invalid.getReason());
        }
    }
}
