package io.bdrproxy.it.clients;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Proxy;
import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;

/** What the tests of clients begin with. */
final class Fixtures {
    static final int REFUSED = 8263;

    private Fixtures() {}

    /** Root's login to a new schema, through the shared proxy, whose role is now primary. */
    static Login primary(ServerKind kind) throws SQLException {
        Login login = Proxy.shared(kind).newSchema();
        login.execute("ADMIN SET BDR ROLE PRIMARY");
        return login;
    }

    static String resource(String name) throws IOException {
        try (InputStream input = Fixtures.class.getResourceAsStream(name)) {
            return new String(input.readAllBytes(), UTF_8);
        }
    }
}
