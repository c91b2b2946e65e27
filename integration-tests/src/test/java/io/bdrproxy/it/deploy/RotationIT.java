package io.bdrproxy.it.deploy;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.admin.sandbox.Certificates;
import io.bdrproxy.admin.sandbox.SandboxServer;
import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshConfiguration;
import io.bdrproxy.it.harness.MeshSite;
import io.bdrproxy.it.harness.ProxyConfiguration;
import io.bdrproxy.it.harness.Thorough;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;

@Thorough
class RotationIT {
    @TempDir
    Path directory;

    @EachKind
    void linksSessionsAndTheServiceAccountFollowNewPasswordsAndAuthorities(ServerKind kind) throws Exception {
        MeshConfiguration configuration =
                Mesh.of(kind, 2).withoutLink("west", "east").patience(Duration.ofSeconds(90));
        for (String site : List.of("east", "west")) {
            Files.writeString(password(site), ProxyConfiguration.SERVICE_PASSWORD);
            Files.copy(configuration.database(site).server().certificates().authority(), authority(site));
            configuration.process(
                    site,
                    process -> process.set("backend.password", null)
                            .set("backend.password_file", password(site))
                            .set("backend.tls.ca", authority(site)));
        }
        Map<String, Object> link = Map.of(
                "site", "east",
                "address", configuration.database("east").server().address().toString(),
                "user", ProxyConfiguration.SERVICE_USER,
                "password_file", password("east").toString(),
                "tls", Map.of("ca", authority("east").toString()));

        try (Mesh mesh = configuration.start()) {
            String schema = mesh.newSchema("CREATE TABLE t (id INT PRIMARY KEY)");
            mesh.west().configuration().set("links", List.of(link));
            mesh.west().proxy().restart();
            mesh.awaitCaughtUp();

            for (MeshSite site : mesh.sites()) {
                rotate(site);
            }
            mesh.east().direct().in(schema).execute("INSERT INTO t VALUES (1)");

            await().atMost(Duration.ofSeconds(90))
                    .until(() -> mesh.west()
                            .direct()
                            .in(schema)
                            .value("SELECT COUNT(*) FROM t")
                            .equals("1"));
            mesh.sites().forEach(MeshSite::awaitReady);
            for (MeshSite site : mesh.sites()) {
                await().ignoreExceptions()
                        .until(() ->
                                site.in(schema).value("SELECT COUNT(*) FROM t").equals("1"));
            }
        }
    }

    /** The server changes first, and its restart ends every connection that had logged in before. */
    private void rotate(MeshSite site) throws SQLException, IOException, InterruptedException {
        SandboxServer server = site.database().server();
        site.direct().execute("SET sql_log_bin = 0", "ALTER USER bdr IDENTIFIED BY 'rotated-" + site.name() + "'");
        server.stop();
        Certificates renewed = Certificates.create(server.certificates().directory());
        server.start();
        await().until(() -> site.proxy().get("/readyz").statusCode() == 503);
        Files.writeString(password(site.name()), "rotated-" + site.name());
        Files.copy(renewed.authority(), authority(site.name()), REPLACE_EXISTING);
    }

    private Path password(String site) {
        return directory.resolve(site + ".password");
    }

    private Path authority(String site) {
        return directory.resolve(site + ".pem");
    }
}
