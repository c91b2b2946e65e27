package io.bdrproxy.admin.config;

import java.nio.file.Path;

/** The settings cannot be used. The message is one line for the operator. */
public final class SettingsException extends Exception {
    private static final long serialVersionUID = 1L;

    SettingsException(String message) {
        super(message);
    }

    SettingsException(Path file, int line, String problem) {
        this(file + " line " + line + ": " + problem);
    }
}
