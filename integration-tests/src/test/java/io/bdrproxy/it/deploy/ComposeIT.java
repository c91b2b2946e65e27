package io.bdrproxy.it.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.admin.sandbox.Loopback;
import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.admin.sandbox.ServerOptions;
import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.DnsServer;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Running;
import io.bdrproxy.it.harness.Thorough;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With no engine to run the file, its servers' options, its SQL and its settings are run outside containers. */
@Thorough
class ComposeIT {
    private static final Path FOLDER = Checkout.DEPLOY.resolve("compose");

    @TempDir
    Path directory;

    private final Document compose = Document.of(Command.tool("docker-compose", "config")
            .directory(FOLDER)
            .environment("BDR_PASSWORD", "for-the-service")
            .environment("MYSQL_ROOT_PASSWORD", "for-root")
            .run()
            .success());

    @Test
    void itsPartsMakeTwoLinkedSites() throws Exception {
        int port = Loopback.freePort();
        try (var names = new DnsServer();
                Database eastServer = server("east", new Address("127.0.0.2", port), names);
                Database westServer = server("west", new Address("127.0.0.3", port), names)) {
            Login east = throughProxy(eastServer);
            Login west = throughProxy(westServer);
            try (Running eastProxy = bdrProxy("run", "east", east, names, port).start();
                    Running westProxy =
                            bdrProxy("run", "west", west, names, port).start()) {
                eastProxy.awaitUntil("its link runs", () -> isLinked(eastProxy, east));
                westProxy.awaitUntil("its link runs", () -> isLinked(westProxy, west));
                west.execute("ADMIN SET BDR ROLE SECONDARY");
                east.execute(
                        "ADMIN SET BDR ROLE PRIMARY",
                        "CREATE DATABASE shop",
                        "CREATE TABLE shop.t (id INT AUTO_INCREMENT PRIMARY KEY)");
                await().ignoreExceptions().untilAsserted(() -> west.execute("INSERT INTO shop.t VALUES ()"));
                east.execute("INSERT INTO shop.t VALUES ()");

                await().untilAsserted(() -> assertThat(List.of(east.rows("TABLE shop.t"), west.rows("TABLE shop.t")))
                        .allMatch(rows -> rows.size() == 2));
                bdrProxy("check", "west", west, names, port).run().success();
            }
        }
    }

    private static boolean isLinked(Running proxy, Login root) throws SQLException {
        return proxy.out().contains("Ready")
                && root.rows("ADMIN SHOW BDR LINKS").stream().anyMatch(link -> link.contains("running"));
    }

    private static Login throughProxy(Database server) {
        return new Login(
                Loopback.HOST, Loopback.freePort(), "root", server.root().password(), "");
    }

    private Database server(String site, Address address, DnsServer names) throws SQLException {
        names.point(site + "-db", address.host());
        String[] options = Stream.concat(
                        compose.text("configs", "database-options", "content")
                                .lines()
                                .skip(1)
                                .map(option -> "--" + option),
                        compose.texts("services", site + "-db", "command").stream())
                .toArray(String[]::new);
        // First MySQL's own defaults, in place of those that the sandbox gives a server for links.
        Database server = Database.start(
                ServerKind.MYSQL,
                ServerOptions.DEFAULT
                        .at(address)
                        .with("--gtid-mode=OFF", "--binlog-row-metadata=MINIMAL")
                        .with(options));
        server.root()
                .execute(compose.text("configs", "first-statements", "content")
                        .strip()
                        .replaceFirst(";$", "")
                        .split(";", -1));
        return server;
    }

    private Command bdrProxy(String action, String site, Login proxy, DnsServer names, int serverPort)
            throws IOException {
        String settings = Files.readString(FOLDER.resolve("site.yaml"))
                        .replace("0.0.0.0:6033", proxy.host() + ":" + proxy.port())
                        .replace("0.0.0.0:6080", Loopback.HOST + ":" + Loopback.freePort())
                        .replace(":3306", ".:" + serverPort)
                + "dns: {servers: ['" + names.setting().getFirst() + "']}\n";
        Command command =
                Command.bdrProxy(action, "--config=" + Files.writeString(directory.resolve(action + site), settings));
        ((Map<?, ?>) compose.at("services", site, "environment").value())
                .forEach((name, value) -> command.environment(name.toString(), value.toString()));
        return command;
    }
}
