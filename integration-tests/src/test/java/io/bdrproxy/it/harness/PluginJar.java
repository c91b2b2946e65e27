package io.bdrproxy.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bdrproxy.plugin.LinkPlugin;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;

/** Packs a plugin from among the tests' classes. It must be one class, which uses only the JDK and the interface. */
public final class PluginJar {
    private PluginJar() {}

    /** Packs it with other files, given by their names in the jar. */
    public static Path write(Path file, Class<? extends LinkPlugin> plugin, Map<String, byte[]> others)
            throws IOException {
        Map<String, byte[]> entries = new TreeMap<>(others);
        String name = plugin.getName().replace('.', '/') + ".class";
        try (InputStream compiled = plugin.getResourceAsStream("/" + name)) {
            entries.put(name, compiled.readAllBytes());
        }
        entries.put(
                "META-INF/services/" + LinkPlugin.class.getName(),
                plugin.getName().getBytes(UTF_8));
        try (var jar = new JarOutputStream(Files.newOutputStream(file))) {
            for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
                jar.putNextEntry(new JarEntry(entry.getKey()));
                jar.write(entry.getValue());
            }
        }
        return file;
    }
}
