package io.bdrproxy.admin.config;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;

/** A mapping whose keys are all known, and each given once. */
final class Section {
    private final Source source;
    private final String path;
    private final Map<String, NodeTuple> entries = new HashMap<>();
    private final Node node;

    Section(Source source, String path, Node node) throws SettingsException {
        this.source = source;
        this.path = path;
        this.node = node;
        if (!(node instanceof MappingNode mapping)) {
            throw error((path.isEmpty() ? "the file" : path) + " must hold 'key: value' lines, " + itsKeys());
        }
        String previous = "";
        for (NodeTuple entry : mapping.getValue()) {
            String key = entry.getKeyNode() instanceof ScalarNode scalar ? scalar.getValue() : "";
            if (!Keys.of(path).contains(key)) {
                // Between braces, a comma in a password begins what YAML takes for the next key.
                boolean afterSecret =
                        Set.of("password", "token").contains(previous) && mapping.getFlowStyle() == FlowStyle.FLOW;
                throw source.error(entry.getKeyNode(), unknown(key, afterSecret ? previous : ""));
            }
            NodeTuple first = entries.put(key, entry);
            if (first != null) {
                int line = YamlFile.line(first.getKeyNode().getStartMark());
                throw source.error(entry.getKeyNode(), Keys.path(path, key) + " is given twice, first on line " + line);
            }
            previous = key;
        }
    }

    private String unknown(String key, String secret) {
        if (!Keys.looksLikeKey(key)) {
            return "expected 'key: value', with an ordinary space after the colon and ordinary spaces before the key, "
                    + itsKeys();
        }
        return !secret.isEmpty() && !Keys.isNearOne(path, key)
                ? "unknown key after " + path + "." + secret + "; if the " + secret
                        + " holds a comma, put it in single quotes"
                : Keys.unknown(path, key);
    }

    private String itsKeys() {
        return "with keys from: " + String.join(", ", Keys.of(path));
    }

    Optional<Value> optional(String key) {
        return Optional.ofNullable(entries.get(key)).map(entry -> new Value(source, Keys.path(path, key), entry));
    }

    Value required(String key) throws SettingsException {
        return optional(key).orElseThrow(() -> error(Keys.path(path, key) + " is missing"));
    }

    /** The key's value as the reader reads it, or the default if the key is left out. */
    <T> T get(String key, Reader<T> reader, T otherwise) throws SettingsException {
        Optional<Value> value = optional(key);
        return value.isPresent() ? reader.read(value.get()) : otherwise;
    }

    <T> Optional<T> find(String key, Reader<T> reader) throws SettingsException {
        return get(key, value -> Optional.of(reader.read(value)), Optional.empty());
    }

    private SettingsException error(String problem) {
        return source.error(node, problem);
    }

    interface Reader<T> {
        T read(Value value) throws SettingsException;
    }
}
