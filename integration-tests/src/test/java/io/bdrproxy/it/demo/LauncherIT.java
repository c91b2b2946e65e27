package io.bdrproxy.it.demo;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LauncherIT {
    @TempDir
    Path temporary;

    @Test
    void runsQuietlyThroughALinkFromADirectoryWithSpaces() throws IOException {
        Path home = temporary.resolve("my programs");
        Command.of("cp", "-R", System.getProperty("bdr.home"), home.toString())
                .run()
                .success();
        Path link = Files.createSymbolicLink(temporary.resolve("link"), Path.of("my programs/bin/bdr-proxy"));

        Result result = Command.of(link.toString(), "--version")
                .environment("JAVA_HOME", System.getProperty("java.home"))
                .run();

        assertThat(result.success()).startsWith("bdr-proxy ");
        assertThat(result.err()).isEmpty();
    }

    @Test
    void passesOverAJavaHomeThatIsTooOld() throws IOException {
        Path old = Files.createDirectories(temporary.resolve("old/bin")).getParent();
        Files.writeString(old.resolve("release"), "JAVA_VERSION=\"17.0.15\"\n");
        Files.writeString(old.resolve("bin/java"), "#!/bin/sh\nexit 17\n")
                .toFile()
                .setExecutable(true);

        Result result = Command.bdrProxy("--version")
                .environment("JAVA_HOME", old.toString())
                .environment("PATH", System.getProperty("java.home") + "/bin:" + System.getenv("PATH"))
                .run();

        assertThat(result.success()).startsWith("bdr-proxy ");
    }

    @Test
    void onlyAProcessThatRunsLinksGetsALargeYoungGeneration() throws IOException {
        String small = "-XX:NewSize=" + (3 << 20) + " ";
        String large = "-XX:NewSize=" + (40 << 20) + " ";
        assertThat(flags("site: links\n# links:\nhttp: a # links: none\n")).contains(small);
        assertThat(flags("site: a\r\nlinks:\r\n")).contains(large);
        assertThat(flags("\uFEFFlinks: []")).contains(large);
        assertThat(flags("{\"password\": \"a#b\", \"links\" : []}")).contains(large);
    }

    /** The JVM prints its flags, and goes no further. */
    private String flags(String settings) throws IOException {
        Path file = Files.writeString(temporary.resolve("my settings"), settings);
        Result result = Command.bdrProxy("run", "--config=" + file)
                .environment("BDR_JAVA_OPTS", "-Xmx128m -XX:+PrintCommandLineFlags -version")
                .run();
        assertThat(result.success() + result.err()).doesNotContainIgnoringCase("warning");
        return result.out();
    }

    @Test
    void theOperatorsOptionsOverrideOurs() {
        Result result = Command.bdrProxy("--version")
                .environment("BDR_JAVA_OPTS", "-XX:+UseG1GC -Xmx96m -XX:+PrintCommandLineFlags")
                .run();

        assertThat(result.success()).contains("-XX:+UseG1GC", "-XX:MaxHeapSize=" + (96 << 20));
    }
}
