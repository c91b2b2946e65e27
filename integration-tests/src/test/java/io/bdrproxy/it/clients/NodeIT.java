package io.bdrproxy.it.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.it.harness.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;

class NodeIT {
    private static final String PACKAGE = "mysql2@3.26.1";

    @EachKind
    void mysql2WorksPlainEncryptedAndAskingForCompression(ServerKind kind) throws SQLException, IOException {
        Path script = Files.writeString(install().resolve("test.js"), Fixtures.resource("mysql2.js"));
        Login login = Fixtures.primary(kind);

        Result result = Command.tool("node", script.toString())
                .arguments(login.host(), String.valueOf(login.port()), login.user(), login.password(), login.schema())
                .run();

        assertThat(result.success().lines()).containsExactly("plain passed", "encrypted passed", "compressed passed");
    }

    private static Path install() throws IOException {
        Path directory =
                Files.createDirectories(Path.of("target", "node", PACKAGE).toAbsolutePath());
        // npm writes this file last.
        if (!Files.exists(directory.resolve("package-lock.json"))) {
            Result install = Command.tool("npm", "install", "--prefix", directory.toString())
                    .arguments("--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier", PACKAGE)
                    .timeout(Duration.ofMinutes(3))
                    .run();
            if (install.exitCode() != 0) {
                Needs.missing("npm could not install " + PACKAGE + ": " + install.err());
            }
        }
        return directory;
    }
}
