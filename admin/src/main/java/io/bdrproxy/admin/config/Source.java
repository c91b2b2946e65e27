package io.bdrproxy.admin.config;

import java.nio.file.Path;
import java.util.Map;
import org.snakeyaml.engine.v2.nodes.Node;

/** Where settings come from. */
record Source(Path file, Map<String, String> environment) {
    SettingsException error(Node node, String problem) {
        return new SettingsException(file, YamlFile.line(node.getStartMark()), problem);
    }

    @Override
    public String toString() {
        return file.toString();
    }
}
