package io.bdrproxy.admin.sandbox;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/**
 * The builds that this user has downloaded. A build counts only once its marker is written, last and under a lock:
 * conda's programs hold their own path, so they cannot be built aside and renamed.
 */
record Cache(Path directory, Consumer<String> progress) {
    private static final String MARKER = ".complete";

    static Cache ofUser(Consumer<String> progress) {
        String caches = System.getenv().getOrDefault("XDG_CACHE_HOME", "");
        String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
        Path parent = caches.isEmpty() ? Path.of(home, ".cache") : Path.of(caches);
        return new Cache(parent.resolve("bdr-proxy").toAbsolutePath(), progress);
    }

    Installation get(Download download) {
        Path target = directory.resolve(download.name());
        try {
            if (!Files.exists(target.resolve(MARKER))) {
                if (SearchPath.find(download.tool()).isEmpty()) {
                    throw new SandboxException(download.tool() + " is not installed");
                }
                // A file lock keeps out other processes, but not this one's other threads.
                synchronized (Cache.class) {
                    fill(download, target);
                }
            }
            return download.installation(target);
        } catch (IOException e) {
            throw new SandboxException("cannot keep a download in " + directory + " (set XDG_CACHE_HOME)", e);
        }
    }

    private void fill(Download download, Path target) throws IOException {
        Path lockFile = Files.createDirectories(directory).resolve(download.name() + ".lock");
        try (FileChannel lock = FileChannel.open(lockFile, CREATE, WRITE);
                Scratch scratch = Scratch.create()) {
            if (lock.tryLock() == null) {
                progress.accept("Waiting for another process that is downloading " + download.name());
                lock.lock();
            }
            if (Files.exists(target.resolve(MARKER))) {
                return;
            }
            progress.accept("Downloading " + download.name() + " with " + download.tool() + " into " + target
                    + " (only this once)");
            Shell shell = new Shell(scratch, progress);
            shell.run("removing an unfinished download", List.of("rm", "-rf", "--", target.toString()));
            download.unpack(target, shell);
            Files.createFile(target.resolve(MARKER));
        }
    }
}
