package io.bdrproxy.admin.sandbox;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Packages of conda-forge. */
record CondaDownload(String name, List<String> packages) implements Download {
    @Override
    public String tool() {
        return "micromamba";
    }

    @Override
    public void unpack(Path target, Shell shell) {
        // A package cache for this download alone: half a file left in the user's own would fail every later one.
        Path root = shell.scratch().directory().resolve("conda");
        List<String> command = new ArrayList<>(List.of("env", "CONDA_PKGS_DIRS=" + root.resolve("pkgs"), tool()));
        command.addAll(List.of("create", "--yes", "--always-copy", "--override-channels", "--channel", "conda-forge"));
        command.addAll(List.of("--root-prefix", root.toString(), "--prefix", target.toString()));
        command.addAll(packages);
        shell.run("downloading " + String.join(" and ", packages), command);
    }

    @Override
    public Installation installation(Path target) {
        return new Installation(target, List.of());
    }
}
