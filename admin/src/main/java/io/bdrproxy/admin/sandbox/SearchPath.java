package io.bdrproxy.admin.sandbox;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds installed programs: on the PATH, then where packages put servers, which a user's PATH often leaves out. */
public final class SearchPath {
    private SearchPath() {}

    public static Optional<Path> find(String program) {
        return all(program).findFirst();
    }

    static Stream<Path> all(String program) {
        return Stream.concat(
                        Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator)),
                        Stream.of("/usr/local/sbin", "/usr/sbin", "/usr/libexec", "/usr/local/mysql/bin"))
                .filter(directory -> !directory.isEmpty())
                .distinct()
                .map(directory -> Path.of(directory, program).toAbsolutePath())
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file));
    }
}
