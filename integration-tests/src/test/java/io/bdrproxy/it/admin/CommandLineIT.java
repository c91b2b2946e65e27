package io.bdrproxy.it.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.Loopback;
import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.ProxyConfiguration;
import io.bdrproxy.it.harness.Result;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandLineIT {
    @TempDir
    private Path directory;

    @Test
    void helpAndVersionSucceed() {
        assertThat(Command.bdrProxy("--help").run().success()).contains("run", "check");
        assertThat(Command.bdrProxy("--version").run().success()).matches("bdr-proxy \\d+\\.\\d+\\.\\d+\\S*\n");
    }

    @Test
    void aWrongCallGetsOneLine() {
        assertWrongCall(Command.bdrProxy().run(), "Missing command");
        assertWrongCall(Command.bdrProxy("chek").run(), "did you mean 'check'?");
        assertWrongCall(Command.bdrProxy("run").run(), "--config");
        assertWrongCall(
                Command.bdrProxy("check", "--config", directory.toString()).run(), "cannot read " + directory);
    }

    @Test
    void anUnknownLogFormatIsNamed() {
        assertWrongCall(
                Command.bdrProxy("run", "--config=unread")
                        .environment("BDR_LOG_FORMAT", "xml")
                        .run(),
                "BDR_LOG_FORMAT");
    }

    @Test
    void aMisspeltKeyIsNamed() {
        assertWrongCall(run(configuration().set("limits.max_conections", 5)), "did you mean 'max_connections'?");
    }

    @Test
    void aCertificateThatCannotBeUsedIsNamed() throws IOException {
        Path garbage = Files.writeString(directory.resolve("garbage.pem"), "not a certificate");

        assertWrongCall(run(configuration().set("tls.certificate", garbage).set("tls.key", garbage)), "garbage.pem");
    }

    @ParameterizedTest
    @ValueSource(strings = {"listen", "http"})
    void aPortInUseIsNamed(String key) throws IOException {
        try (var taken = new ServerSocket(0, 1, InetAddress.getAllByName(Loopback.HOST)[0])) {
            String address = Loopback.HOST + ":" + taken.getLocalPort();

            assertWrongCall(run(configuration().set(key, address)), address, "in use");
        }
    }

    private static ProxyConfiguration configuration() {
        return Proxy.on(Database.shared(Needs.anyKind()));
    }

    private Result run(ProxyConfiguration configuration) {
        return Command.bdrProxy(
                        "run", "--config", configuration.writeTo(directory).toString())
                .run();
    }

    private static void assertWrongCall(Result result, String... causes) {
        assertThat(result.err()).hasLineCount(1).startsWith("bdr-proxy: ").contains(causes);
        assertThat(result.exitCode()).isEqualTo(2);
    }
}
