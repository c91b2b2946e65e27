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
        List<String> command = new ArrayList<>(List.of(
                tool(), "create", "--yes", "--prefix", target.toString(), "--override-channels", "-c", "conda-forge"));
        command.addAll(packages);
        shell.run("downloading " + String.join(" and ", packages), command);
    }

    @Override
    public Installation installation(Path target) {
        return new Installation(target, List.of());
    }
}
