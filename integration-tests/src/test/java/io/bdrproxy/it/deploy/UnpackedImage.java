package io.bdrproxy.it.deploy;

import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.it.harness.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.stream.Stream;

/** The image's layers, run as an engine would: as its user, with its entry point, on a root that is read-only. */
final class UnpackedImage {
    private static final Path TAR = Checkout.DEPLOY.resolve("image/target/bdr-proxy-image.tar");

    private final Path root;
    private final Document config;

    UnpackedImage(Path directory) throws IOException {
        if (!Files.exists(TAR)) {
            throw Needs.missing("Build the module deploy/image.");
        }
        Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxr-xr-x"));
        root = Files.createDirectory(directory.resolve("root"));
        untar(TAR, directory);
        Document manifest = Document.of(Files.readString(directory.resolve("manifest.json")))
                .at(0);
        manifest.texts("Layers").forEach(layer -> untar(directory.resolve(layer), root));
        config = Document.of(Files.readString(directory.resolve(manifest.text("Config"))))
                .at("config");
        Files.createDirectory(root.resolve("proc"));
        Files.createDirectory(root.resolve("dev"));
    }

    private static void untar(Path file, Path target) {
        Command.of("tar", "-xpf", file.toString(), "-C", target.toString())
                .run()
                .success();
    }

    /** What it sees as {@code /etc/bdr-proxy}. */
    Path settings() {
        return root.resolve("etc/bdr-proxy");
    }

    /** With the image's own arguments. The mounts are bubblewrap's options. */
    Running start(String... mounts) {
        String[] user = config.text("User").split(":", -1);
        Command command = Command.tool("bwrap");
        // Under root, a mapped user would still own every file.
        if (Command.of("id", "-u").run().success().strip().equals("0")) {
            command.under("setpriv", "--reuid=" + user[0], "--regid=" + user[1], "--clear-groups");
        }
        command.arguments(
                        "--unshare-user",
                        "--uid",
                        user[0],
                        "--gid",
                        user[1],
                        "--unshare-pid",
                        "--as-pid-1",
                        "--die-with-parent")
                .arguments(
                        "--ro-bind",
                        root.toString(),
                        "/",
                        "--proc",
                        "/proc",
                        "--dev",
                        "/dev",
                        "--chdir",
                        "/",
                        "--clearenv")
                .arguments(mounts);
        config.texts("Env").forEach(variable -> command.arguments("--setenv").arguments(variable.split("=", 2)));
        Stream.concat(config.texts("Entrypoint").stream(), config.texts("Cmd").stream())
                .forEach(command::arguments);
        return command.timeout(Duration.ofMinutes(2)).start();
    }

    /** The container's first process. */
    static ProcessHandle process(Running container) {
        return ProcessHandle.of(container.pid())
                .orElseThrow()
                .children()
                .findFirst()
                .orElseThrow();
    }
}
