package io.bdrproxy.it.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.Client;
import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.admin.sandbox.ServerOptions;
import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.Result;
import io.bdrproxy.it.harness.Thorough;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** MariaDB's own tests of its C API. They drop tables freely, so the role is unset. */
@Thorough
class MariaDbClientTestIT {
    /** The settings that the program expects. */
    private static final ServerOptions SERVER = ServerOptions.DEFAULT.with(
            "--skip-log-bin",
            "--default-storage-engine=MyISAM",
            "--character-set-server=latin1",
            "--max-allowed-packet=32000000",
            "--general-log=ON",
            "--log-output=TABLE");

    /** The first is about the PROXY protocol, which is off on this server. The second fails direct too. */
    private static final Set<String> LEFT_OUT = Set.of("test_proxy_header", "test_cache_metadata");

    @TempDir
    private Path directory;

    /** In one process and in order, since tests use the tables that earlier ones leave. */
    @Test
    void whatPassesDirectPassesThroughTheProxy() throws SQLException {
        Result proxied;
        List<String> tests;
        try (Database database = start();
                Proxy proxy = Proxy.on(database).start()) {
            tests = program(database.root(), "--show-tests")
                    .success()
                    .lines()
                    .filter(line -> line.matches("\\w+") && !LEFT_OUT.contains(line))
                    .toList();
            proxied = program(proxy.root(), tests.toArray(String[]::new));
        }
        assertThat(tests).hasSizeGreaterThan(250);
        if (proxied.exitCode() != 0) {
            try (Database database = start()) {
                Result direct = program(database.root(), tests.toArray(String[]::new));
                throw new AssertionError("Through the proxy: " + ending(proxied) + "\nDirect: " + ending(direct));
            }
        }
        assertThat(proxied.out()).contains("!!! SUCCESS !!!");
    }

    private static Database start() throws SQLException {
        Database database = Database.start(ServerKind.MARIADB, SERVER);
        database.server().execute("CREATE DATABASE test");
        return database;
    }

    /** Some tests fall back on the default socket and port, which must never be those of a server installed here. */
    private Result program(Login login, String... arguments) {
        String noSocket = directory.resolve("no.sock").toString();
        return Command.client(Client.MARIADB_CLIENT_TEST, login)
                .arguments("--testcase", "--silent", "--socket=" + noSocket, "--vardir=" + directory)
                .arguments(arguments)
                .environment("MYSQL_UNIX_PORT", noSocket)
                .environment("MYSQL_TCP_PORT", String.valueOf(login.port()))
                .environment("MYSQL_TMP_DIR", directory.toString())
                .directory(directory)
                .timeout(Duration.ofMinutes(2))
                .run();
    }

    private static String ending(Result result) {
        String last = result.out()
                .lines()
                .filter(line -> line.contains(" of (1/1): "))
                .reduce("", (earlier, later) -> later);
        return "exit code " + result.exitCode() + " after " + last + "\n" + result.err();
    }
}
