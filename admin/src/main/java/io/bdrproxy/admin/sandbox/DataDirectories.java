package io.bdrproxy.admin.sandbox;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Makes the data directories of one installation's servers. Copying one takes a tenth of the time of making it. */
final class DataDirectories {
    /** MySQL's UUID and its RSA keys for passwords. A server that finds none makes its own. */
    private static final List<String> IDENTITY = List.of("auto.cnf", "private_key.pem", "public_key.pem");

    private final Installation installation;
    private final Distribution distribution;
    private final Consumer<String> progress;
    private final Map<List<String>, Path> templates = new HashMap<>();

    DataDirectories(Installation installation, Distribution distribution, Consumer<String> progress) {
        this.installation = installation;
        this.distribution = distribution;
        this.progress = progress;
    }

    /** The directory's one account is root@localhost, with no password. */
    void create(Path data, ServerPlan plan) {
        Path template = template(plan.options().storageOptions());
        new Shell(plan.scratch(), progress)
                .run("copying a data directory", List.of("cp", "-R", template.toString(), data.toString()));
    }

    private synchronized Path template(List<String> storageOptions) {
        return templates.computeIfAbsent(storageOptions, this::initialize);
    }

    /** No server ever runs on a template, which lasts as long as the JVM. */
    private Path initialize(List<String> storageOptions) {
        Scratch scratch = Scratch.create();
        Path directory = scratch.directory();
        Path data = directory.resolve("data");
        List<String> options = new ArrayList<>(storageOptions);
        options.add("--tmpdir=" + directory);
        try {
            // mariadb-install-db splits paths at spaces, which a home directory may hold.
            Path link = Files.createSymbolicLink(directory.resolve("base"), installation.base());
            Installation linked = new Installation(link, installation.libraries());
            new Shell(scratch, progress).run("making a data directory", distribution.initialize(linked, data, options));
            for (String file : IDENTITY) {
                Files.deleteIfExists(data.resolve(file));
            }
            return data;
        } catch (IOException e) {
            throw new SandboxException("cannot write in " + directory, e);
        }
    }
}
