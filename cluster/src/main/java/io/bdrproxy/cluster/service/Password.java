package io.bdrproxy.cluster.service;

import java.io.IOException;
import java.nio.file.Path;

/** A password. It never shows in a message, not even through {@code toString}. */
@FunctionalInterface
public interface Password {
    /** The present value; callers ask again for each login. An exception's message is for the operator. */
    String read() throws IOException;

    static Password of(String value) {
        return () -> value;
    }

    /** The file's one line, without the line ends that editors and {@code echo} add. */
    static Password fromFile(Path file) {
        return () -> {
            var lines =
                    TextFile.read(file).lines().filter(line -> !line.isBlank()).toList();
            if (lines.size() > 1) {
                throw new IOException(file + " has " + lines.size() + " lines; it must hold the password alone");
            }
            if (lines.isEmpty()) {
                throw new IOException(file + " is empty; it must hold the password");
            }
            return lines.getFirst();
        };
    }
}
