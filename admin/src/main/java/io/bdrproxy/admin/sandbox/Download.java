package io.bdrproxy.admin.sandbox;

import java.io.IOException;
import java.nio.file.Path;

/** A build that a package manager can unpack into a directory, with no rights and without starting anything. */
sealed interface Download permits AptDownload, CondaDownload {
    /** Its directory in the cache. */
    String name();

    /** The package manager's program. */
    String tool();

    /** Creates {@code target} and fills it. */
    void unpack(Path target, Shell shell) throws IOException;

    Installation installation(Path target) throws IOException;
}
