package io.bdrproxy.cluster.service;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A password. It never shows in a message, not even through {@code toString}. */
@FunctionalInterface
public interface Password {
    /** The present value; callers ask again for each login. */
    String read() throws IOException;

    static Password of(String value) {
        return () -> value;
    }

    /** The file's content without the line ends that editors and {@code echo} add. */
    static Password fromFile(Path file) {
        return () -> Files.readString(file).replaceFirst("[\r\n]+\\z", "");
    }
}
