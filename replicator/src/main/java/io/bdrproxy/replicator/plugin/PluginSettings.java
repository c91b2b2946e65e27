package io.bdrproxy.replicator.plugin;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/**
 * One entry of a link's {@code plugins}.
 *
 * @param jar a jar, or a directory of them
 * @param timeout for one call of a hook
 */
public record PluginSettings(String name, Path jar, Map<String, String> config, Duration timeout) {
    public static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(1);

    /** Its config may hold a password. */
    @Override
    public String toString() {
        return "the plugin " + name;
    }
}
