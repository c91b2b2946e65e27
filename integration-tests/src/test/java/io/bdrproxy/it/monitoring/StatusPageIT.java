package io.bdrproxy.it.monitoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.admin.sandbox.Loopback;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshSite;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.ProxyConfiguration;
import io.bdrproxy.it.harness.Thorough;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class StatusPageIT {
    /** A table's name is shown, and may be anything. */
    private static final String MARKUP = "<img src=x onerror=alert(1)>";

    private static final String TABLE = "`" + MARKUP + "`";
    private static final String[] SECRETS = {"secret", "Brien", "7654321", ProxyConfiguration.SERVICE_PASSWORD};

    @Test
    void bothSitesShowAStoppedLinkAndNeitherShowsAValue() throws Exception {
        Mesh mesh = Mesh.shared(Needs.anyKind());
        String schema = stopAfterAConflict(mesh);
        try {
            for (MeshSite site : mesh.sites()) {
                await().atMost(Duration.ofSeconds(30))
                        .untilAsserted(() -> assertThat(site.proxy().get("/").body())
                                .contains(
                                        "The link east → west is stopped",
                                        "error 1062 (a duplicate value in a unique key)",
                                        "Through a proxy of west",
                                        "ADMIN SKIP BDR LINK east;",
                                        "VARCHAR(40) DEFAULT ? UNIQUE",
                                        schema + ".&lt;img src=x",
                                        "update-update"));
                for (String path : List.of("/", "/readyz", "/metrics")) {
                    assertThat(site.proxy().get(path).body().replaceAll("(?m)^(process|jvm)_.*", ""))
                            .doesNotContain(SECRETS)
                            .doesNotContain("<img");
                }
            }
        } finally {
            mend(mesh, schema);
        }
    }

    @Test
    @Thorough
    void aBrowserFollowsChangesAtAnyWidthAndLoadsNothingElse() throws Exception {
        Mesh mesh = Mesh.shared(Needs.anyKind());
        try (var browser = new Browser();
                Proxy sidecar = mesh.west().secondCopy().set("links", null).start()) {
            browser.open(mesh.west().proxy().http("/"));
            browser.value("window.loadedOnce = true");
            String schema = stopAfterAConflict(mesh);
            try {
                awaitText(browser, "#alerts", "ADMIN RESUME BDR LINK east;");
                awaitText(browser, "#ddl", "CREATE TABLE " + TABLE);
                awaitText(browser, ".map .arrow.stopped", "east → west");
                assertThat(browser.value("document.images.length + document.forms.length"))
                        .isEqualTo("0");
                assertThat(browser.text(".map .primary")).contains("east");
                Set<String> backgrounds = new HashSet<>();
                for (int width : List.of(320, 390, 830, 1280)) {
                    browser.emulate(width, width < 500 ? "dark" : "light");
                    backgrounds.add(browser.value("getComputedStyle(document.body).backgroundColor"));
                    assertThat(browser.value("document.documentElement.scrollWidth <= innerWidth"))
                            .as("it fits %d pixels", width)
                            .isEqualTo("true");
                }
                assertThat(backgrounds).hasSize(2);
            } finally {
                mend(mesh, schema);
            }
            awaitText(browser, "#header", "All is well");
            assertThat(browser.value("window.loadedOnce")).isEqualTo("true");
            assertThat(browser.value("performance.getEntriesByType('resource').map(entry => entry.name)")
                            .split(",", -1))
                    .allMatch(address ->
                            address.startsWith(mesh.west().proxy().http("/").toString()));
            assertThat(browser.console()).isEmpty();

            browser.open(sidecar.http("/"));
            awaitText(browser, "#links", "east → west");
            sidecar.stop();
            await().atMost(Duration.ofSeconds(30))
                    .until(() -> browser.value("document.body.className").equals("stale"));
        }
    }

    @Test
    @Thorough
    void thePageSaysSoWhileTheDatabaseIsAway() throws Exception {
        try (Proxy proxy = Proxy.on(Database.shared(Needs.anyKind()))
                .set("backend.address", Loopback.HOST + ":" + Loopback.freePort())
                .launch()) {
            proxy.awaitLive();
            await().atMost(Duration.ofSeconds(30))
                    .untilAsserted(() -> assertThat(proxy.get("/").body())
                            .contains(
                                    "This process is not ready",
                                    "cannot connect",
                                    "Not known while the database cannot be read"));
        }
    }

    /** Returns the schema. */
    private static String stopAfterAConflict(Mesh mesh) throws SQLException {
        String schema = mesh.newSchema(
                "CREATE TABLE " + TABLE + " (id INT PRIMARY KEY, name VARCHAR(40) DEFAULT 'secret default' UNIQUE,"
                        + " n INT DEFAULT 7654321) /* secret comment */",
                "INSERT INTO " + TABLE + " VALUES (7654321, 'first', 0)");
        mesh.west().root().execute("ADMIN PAUSE BDR LINK east");
        mesh.east().root().execute("ADMIN PAUSE BDR LINK west");
        for (MeshSite site : mesh.sites()) {
            site.in(schema).execute("UPDATE " + TABLE + " SET name = 'secret of " + site.name() + "'");
        }
        mesh.east().in(schema).execute("INSERT INTO " + TABLE + " VALUES (1, 'secret O''Brien', 0)");
        mesh.west()
                .direct()
                .in(schema)
                .execute("SET sql_log_bin = 0", "INSERT INTO " + TABLE + " VALUES (2, 'secret O''Brien', 0)");
        mesh.west().root().execute("ADMIN RESUME BDR LINK east");
        mesh.east().root().execute("ADMIN RESUME BDR LINK west");
        mesh.west().awaitStopped("east", "secret O'Brien");
        return schema;
    }

    private static void mend(Mesh mesh, String schema) throws SQLException {
        mesh.west().direct().in(schema).execute("SET sql_log_bin = 0", "DELETE FROM " + TABLE + " WHERE id = 2");
        mesh.west().root().execute("ADMIN RESUME BDR LINK east");
        mesh.awaitCaughtUp();
    }

    private static void awaitText(Browser browser, String selector, String text) {
        await().atMost(Duration.ofSeconds(30))
                .untilAsserted(() -> assertThat(browser.text(selector)).contains(text));
    }
}
