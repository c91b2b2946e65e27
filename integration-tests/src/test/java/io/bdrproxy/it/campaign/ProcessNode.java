package io.bdrproxy.it.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Proxy;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * One of the product's processes: an agent, or a proxy with links.
 *
 * @param scratch where it has a small disk of its own, which no other process sees there
 */
record ProcessNode(String name, String site, Proxy process, Path scratch) implements Node {
    /** The arguments that start a program with such a disk. They need no root. */
    static String[] withDisk(Path scratch) {
        return new String[] {
            "unshare",
            "--map-root-user",
            "--mount",
            "/bin/sh",
            "-c",
            "mount -t tmpfs -o size=32m scratch \"$0\" && exec \"$@\"",
            scratch.toString()
        };
    }

    Login app() {
        return process.root().as("app", Deployment.PASSWORD).in("shop");
    }

    Login operator() {
        return process.root().as("boss", Deployment.PASSWORD);
    }

    /** Leaves no room on its disk until the result is closed. */
    AutoCloseable fillScratch() throws IOException {
        Path ballast = Path.of("/proc/" + pid() + "/root" + scratch, "ballast");
        assertThat(Files.getFileStore(scratch).getTotalSpace())
                .as("the disk is the process's own")
                .isNotEqualTo(ballast.getParent().toFile().getTotalSpace());
        try (OutputStream out = Files.newOutputStream(ballast)) {
            while (ballast.toFile().getUsableSpace() > 0) {
                out.write(new byte[4096]);
            }
        } catch (IOException full) {
            assertThat(full).hasMessageContaining("No space left");
        }
        return () -> Files.delete(ballast);
    }

    @Override
    public long pid() {
        return process.process().pid();
    }

    @Override
    public void kill() {
        process.kill();
    }

    @Override
    public void stop() {
        process.stop();
    }

    @Override
    public void start() {
        process.relaunch();
        process.awaitLive();
    }

    @Override
    public String toString() {
        return name;
    }
}
