package io.bdrproxy.admin.config;

import static java.util.stream.Collectors.joining;

import io.bdrproxy.replicator.plugin.PluginSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a link's {@code plugins}. */
final class PluginsReader {
    private static final Pattern NAME = Pattern.compile("\\w[\\w.-]{0,63}");

    private PluginsReader() {}

    static List<PluginSettings> plugins(Value list) throws SettingsException {
        List<PluginSettings> plugins = new ArrayList<>();
        for (Value item : list.items("[{name: column-rewrite}]")) {
            Section entry = item.section();
            String name = entry.required("name")
                    .matching(NAME, "up to 64 letters, digits, dots, - and _")
                    .group();
            plugins.add(new PluginSettings(
                    name,
                    jar(entry, name),
                    entry.get("config", value -> value.texts("{topic: changes}"), Map.of()),
                    entry.get(
                            "timeout",
                            value -> value.duration(Duration.ofMillis(100), Duration.ofDays(1)),
                            PluginSettings.DEFAULT_TIMEOUT)));
        }
        return List.copyOf(plugins);
    }

    /** An installed plugin is {@code plugins/NAME.jar} or the directory {@code plugins/NAME}, beside {@code bin}. */
    private static Path jar(Section entry, String name) throws SettingsException {
        Optional<Value> given = entry.optional("jar");
        if (given.isPresent()) {
            Path jar = given.get().file();
            if (!Files.exists(jar)) {
                throw given.get().error("cannot be used: " + jar + " does not exist");
            }
            return jar;
        }
        Path installed = Path.of(System.getProperty("bdr.home", ""), "plugins");
        for (Path jar : List.of(installed.resolve(name), installed.resolve(name + ".jar"))) {
            if (Files.exists(jar)) {
                return jar;
            }
        }
        String[] others = Objects.requireNonNullElse(installed.toFile().list(), new String[0]);
        throw entry.required("name")
                .error("names no plugin '" + name + "' in " + installed + ", which has "
                        + (others.length == 0
                                ? "none"
                                : Stream.of(others).sorted().collect(joining(", "))) + "; give your own with jar");
    }
}
