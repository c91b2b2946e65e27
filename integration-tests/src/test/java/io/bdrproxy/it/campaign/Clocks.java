package io.bdrproxy.it.campaign;

import io.bdrproxy.it.harness.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.stream.Stream;

/** A wall clock for each program, by libfaketime. Monotonic clocks stay true. */
final class Clocks {
    private final Path directory;
    private final Path library = library();

    Clocks(Path directory) {
        this.directory = directory;
    }

    private static Path library() {
        return Stream.of(
                        "/usr/lib/x86_64-linux-gnu",
                        "/usr/lib/aarch64-linux-gnu",
                        "/usr/lib64",
                        "/usr/lib",
                        "/usr/local/lib")
                .map(libraries -> Path.of(libraries, "faketime/libfaketimeMT.so.1"))
                .filter(Files::exists)
                .findFirst()
                .orElseThrow(() -> Needs.missing("Install libfaketime."));
    }

    /** The environment that gives a program this clock. */
    Map<String, String> environment(String name) throws IOException {
        skew(name, 0);
        return Map.of(
                "LD_PRELOAD",
                library.toString(),
                "FAKETIME_TIMESTAMP_FILE",
                file(name).toString(),
                "FAKETIME_CACHE_DURATION",
                "1",
                "FAKETIME_DONT_FAKE_MONOTONIC",
                "1",
                "FAKETIME_FORCE_MONOTONIC_FIX",
                "0",
                "NO_FAKE_STAT",
                "1",
                "FAKETIME_DISABLE_SHM",
                "1");
    }

    /** The clock jumps within two seconds. */
    void skew(String name, long seconds) throws IOException {
        Path next = Files.writeString(directory.resolve(name + ".next"), "%+d\n".formatted(seconds));
        Files.move(next, file(name), StandardCopyOption.ATOMIC_MOVE);
    }

    private Path file(String name) {
        return directory.resolve(name + ".clock");
    }
}
