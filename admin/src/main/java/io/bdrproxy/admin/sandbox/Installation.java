package io.bdrproxy.admin.sandbox;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A tree of programs.
 *
 * @param base the directory above {@code bin}
 * @param libraries shared libraries that the programs need and the system lacks
 */
record Installation(Path base, List<Path> libraries) {
    /** The installed tree that holds this distribution's build of a program. */
    static Optional<Installation> installed(String program, Distribution distribution) {
        return SearchPath.all(program)
                .filter(file -> distribution.recognises(version(file)))
                .map(Installation::around)
                .filter(installation -> installation.find(program).isPresent())
                .findFirst();
    }

    /** The start of a command line, for the caller to add to. */
    List<String> command(String program) {
        Path file = find(program).orElseThrow(() -> new SandboxException(program + " is missing from " + base));
        List<String> command = new ArrayList<>();
        if (!libraries.isEmpty()) {
            command.add("env");
            command.add(libraries.stream()
                    .map(Path::toString)
                    .collect(joining(File.pathSeparator, "LD_LIBRARY_PATH=", "")));
        }
        command.add(file.toString());
        return command;
    }

    /** The first of these directories that exists. */
    Optional<Path> directory(List<String> candidates) {
        return candidates.stream().map(base::resolve).filter(Files::isDirectory).findFirst();
    }

    private Optional<Path> find(String program) {
        return Stream.of("bin", "sbin", "libexec", "scripts")
                .map(directory -> base.resolve(directory).resolve(program))
                .filter(Files::isExecutable)
                .findFirst();
    }

    private static Installation around(Path program) {
        try {
            Path bin = Objects.requireNonNull(program.toRealPath().getParent());
            return new Installation(Objects.requireNonNullElse(bin.getParent(), bin), List.of());
        } catch (IOException e) {
            throw new SandboxException("cannot read " + program, e);
        }
    }

    private static String version(Path program) {
        try (Scratch scratch = Scratch.create()) {
            return new Shell(scratch, line -> {})
                    .run("asking for a version", List.of(program.toString(), "--no-defaults", "--version"));
        } catch (SandboxException broken) {
            return "";
        }
    }
}
