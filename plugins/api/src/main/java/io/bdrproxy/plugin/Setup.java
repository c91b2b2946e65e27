package io.bdrproxy.plugin;

import java.util.Map;

/**
 * What a plugin is started with.
 *
 * @param site the site that the link writes to
 * @param source the site that it reads
 * @param config the plugin's {@code config} from the settings
 */
public record Setup(String site, String source, Map<String, String> config) {}
