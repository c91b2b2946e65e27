package io.bdrproxy.it.harness;

import io.bdrproxy.admin.sandbox.SandboxServer;
import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.admin.sandbox.ServerOptions;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** A real server. Use the shared one, in a schema of your own, unless the test changes or stops the server. */
public final class Database implements AutoCloseable {
    private static final Map<ServerKind, Database> SHARED = new EnumMap<>(ServerKind.class);
    private static final AtomicInteger NAMES = new AtomicInteger();

    private final SandboxServer server;
    private final boolean shared;

    private Database(ServerKind kind, ServerOptions options, boolean shared) {
        Needs.kind(kind);
        this.server = Needs.SANDBOX.start(kind, options);
        this.shared = shared;
    }

    /** Started at first use and removed when the run ends; closing it does nothing. */
    public static synchronized Database shared(ServerKind kind) {
        return SHARED.computeIfAbsent(kind, key -> new Database(key, ServerOptions.DEFAULT, true));
    }

    /** A server of the caller's own, to be closed. */
    public static Database start(ServerKind kind, ServerOptions options) {
        return new Database(kind, options, false);
    }

    public ServerKind kind() {
        return server.kind();
    }

    /** To stop, kill and start it, and for its address, log and certificates. */
    public SandboxServer server() {
        return server;
    }

    /** Direct, with every right. */
    public Login root() {
        return Login.root(server.address(), server.rootPassword());
    }

    /** Creates an empty schema with a new name, and returns root's direct login to it. */
    public Login newSchema() throws SQLException {
        String schema = "test_" + NAMES.incrementAndGet();
        server.execute("CREATE DATABASE " + schema);
        return root().in(schema);
    }

    /** Creates an account with a new name and grants such as {@code "ALL ON shop.*"}, and returns its direct login. */
    public Login newUser(String... grants) throws SQLException {
        String user = "user_" + NAMES.incrementAndGet();
        return createUser(user, user + "-secret", grants);
    }

    Login createUser(String user, String password, String... grants) throws SQLException {
        server.execute("CREATE USER IF NOT EXISTS " + user + "@'%' IDENTIFIED BY '" + password + "'");
        for (String grant : grants) {
            server.execute("GRANT " + grant + " TO " + user + "@'%'");
        }
        return root().as(user, password);
    }

    @Override
    public void close() {
        if (!shared) {
            server.close();
        }
    }

    @Override
    public String toString() {
        return server.toString();
    }
}
