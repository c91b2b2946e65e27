package io.bdrproxy.replicator.plugin;

import io.bdrproxy.plugin.LinkPlugin;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/** The class loader of one plugin. It sees its own jars, the JDK and the plugin interface, and none of our libraries. */
final class PluginClasses extends URLClassLoader {
    private static final String API = LinkPlugin.class.getPackageName();

    private PluginClasses(String name, URL[] jars) {
        super("plugin-" + name, jars, ClassLoader.getPlatformClassLoader());
    }

    static PluginClasses of(PluginSettings settings) throws IOException {
        List<Path> jars = List.of(settings.jar());
        if (Files.isDirectory(settings.jar())) {
            try (Stream<Path> files = Files.list(settings.jar())) {
                jars = files.filter(file -> file.toString().endsWith(".jar"))
                        .sorted()
                        .toList();
            }
        }
        List<URL> urls = new ArrayList<>();
        for (Path jar : jars) {
            // A class loader passes over a file that it cannot read.
            try {
                new JarFile(jar.toFile()).close();
            } catch (IOException failure) {
                throw new IOException(jar + " cannot be read as a jar: " + failure, failure);
            }
            urls.add(jar.toUri().toURL());
        }
        return new PluginClasses(settings.name(), urls.toArray(URL[]::new));
    }

    /** Even a plugin that packs a copy of the interface gets ours. */
    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        return name.startsWith(API) && name.lastIndexOf('.') == API.length()
                ? LinkPlugin.class.getClassLoader().loadClass(name)
                : super.loadClass(name, resolve);
    }

    LinkPlugin find(PluginSettings settings) throws IOException {
        List<String> names = new ArrayList<>();
        for (LinkPlugin plugin : ServiceLoader.load(LinkPlugin.class, this)) {
            if (plugin.name().equals(settings.name())) {
                return plugin;
            }
            names.add(plugin.name());
        }
        throw new IOException(settings.jar()
                + (names.isEmpty()
                        ? " names no plugin in META-INF/services/" + LinkPlugin.class.getName()
                        : " holds no plugin of that name, only " + String.join(", ", names)));
    }
}
