package io.bdrproxy.it.harness;

import static org.junit.jupiter.api.Assertions.assertAll;

import java.sql.SQLException;
import java.time.Duration;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Looks after the shared proxies and meshes around every test. JUnit finds it as a service. */
public final class SharedFixtures implements BeforeAllCallback, AfterEachCallback, AfterAllCallback {
    @Override
    public void beforeAll(ExtensionContext context) {
        Awaitility.setDefaultTimeout(Duration.ofSeconds(30));
        Awaitility.setDefaultPollInterval(Duration.ofMillis(25));
        // A fork runs each class under a root context of its own, but all in one session.
        context.getStore(ExtensionContext.StoreScope.LAUNCHER_SESSION, ExtensionContext.Namespace.GLOBAL)
                .getOrComputeIfAbsent(EndOfRun.class, type -> new EndOfRun(), EndOfRun.class);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        assertAll(() -> Proxy.allShared().forEach(Proxy::checkLog), Mesh::afterTest);
    }

    @Override
    public void afterAll(ExtensionContext context) throws SQLException {
        for (Proxy proxy : Proxy.allShared()) {
            proxy.root().execute("ADMIN UNSET BDR ROLE");
        }
    }

    private static final class EndOfRun implements AutoCloseable {
        @Override
        public void close() {
            Needs.report();
            assertAll(
                    () -> assertAll(Proxy.allShared().stream().map(proxy -> proxy::finish)),
                    () -> assertAll(Mesh.allShared().stream().map(mesh -> mesh::finish)));
        }
    }
}
