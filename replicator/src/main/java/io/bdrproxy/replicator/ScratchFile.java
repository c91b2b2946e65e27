package io.bdrproxy.replicator;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.UUID;

/** Files for what does not fit on the heap. */
public final class ScratchFile {
    private ScratchFile() {}

    /** On Unix this removes the name as it opens the file, so not even a kill leaves it behind. */
    public static FileChannel open(Path directory) throws IOException {
        return FileChannel.open(
                Files.createDirectories(directory).resolve("bdr-proxy-" + UUID.randomUUID()),
                Set.of(
                        StandardOpenOption.CREATE_NEW,
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.DELETE_ON_CLOSE),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }
}
