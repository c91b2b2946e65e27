package io.bdrproxy.admin.cli;

import io.bdrproxy.admin.config.Settings;
import io.bdrproxy.admin.config.SettingsException;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** The option that names the settings file. */
public final class ConfigOption {
    @Option(
            names = {"-c", "--config"},
            paramLabel = "FILE",
            required = true,
            description = "The settings, in YAML.")
    private Path file = Path.of("");

    public Settings load() throws SettingsException {
        return Settings.load(file, System.getenv());
    }
}
