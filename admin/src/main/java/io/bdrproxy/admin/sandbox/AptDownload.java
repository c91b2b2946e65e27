package io.bdrproxy.admin.sandbox;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Packages of Debian or Ubuntu, with the shared libraries that they need and the system lacks. */
record AptDownload(String name, List<String> packages) implements Download {
    /** An upgrade has the old version in square brackets after the name; a second libc must never be loaded. */
    private static final Pattern NEW_LIBRARY = Pattern.compile("^Inst (lib\\S+)(?<!-perl) \\(", Pattern.MULTILINE);

    @Override
    public String tool() {
        return "apt-get";
    }

    @Override
    public void unpack(Path target, Shell shell) throws IOException {
        Path work = shell.scratch().directory();
        Files.createDirectories(work.resolve("lists/partial"));
        Files.createDirectories(work.resolve("cache/archives/partial"));
        // Lists of our own, since the system's may be empty or stale and only root can update them.
        Files.writeString(work.resolve("apt.conf"), """
                Dir::State::Lists "%1$s/lists";
                Dir::Cache "%1$s/cache";
                Acquire::Languages "none";
                Acquire::Retries "3";
                #clear APT::Update::Pre-Invoke;
                #clear APT::Update::Post-Invoke;
                #clear APT::Update::Post-Invoke-Success;
                """.formatted(work));

        shell.run("reading the package lists", apt(List.of("update"), List.of()));
        String plan = shell.run(
                "looking up " + packages.getFirst(),
                apt(List.of("install", "--simulate", "--no-install-recommends"), packages));
        Set<String> wanted = new LinkedHashSet<>(packages);
        NEW_LIBRARY.matcher(plan).results().forEach(library -> wanted.add(library.group(1)));
        shell.progress().accept("  downloading " + String.join(", ", wanted));
        shell.run("downloading", apt(List.of("download"), List.copyOf(wanted)));

        Files.createDirectories(target);
        try (var archives = Files.newDirectoryStream(work, "*.deb")) {
            for (Path archive : archives) {
                shell.run("unpacking", List.of("dpkg", "-x", archive.toString(), target.toString()));
            }
        }
    }

    @Override
    public Installation installation(Path target) throws IOException {
        try (Stream<Path> libraries = Files.find(
                target, 3, (path, attributes) -> attributes.isDirectory() && isLibraries(target.relativize(path)))) {
            return new Installation(target.resolve("usr"), libraries.toList());
        }
    }

    private static boolean isLibraries(Path directory) {
        return directory.toString().matches("(usr/)?lib/[^/]+-linux-gnu[^/]*");
    }

    private List<String> apt(List<String> action, List<String> names) {
        List<String> command = new ArrayList<>(List.of(tool(), "--config-file", "apt.conf", "--quiet"));
        command.addAll(action);
        command.addAll(names);
        return command;
    }
}
