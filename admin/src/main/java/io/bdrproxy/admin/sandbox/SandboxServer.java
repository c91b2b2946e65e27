package io.bdrproxy.admin.sandbox;

import io.bdrproxy.cluster.service.Address;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.UUID;

/**
 * A throwaway server on loopback, with a binlog of rows. Its one account is {@code root@'%'}. Closing it removes the
 * process and its files.
 */
public final class SandboxServer implements AutoCloseable {
    private static final Duration START_LIMIT = Duration.ofMinutes(2);

    private final ServerKind kind;
    private final ServerPlan plan;
    private final ServerProcess process;

    private SandboxServer(ServerKind kind, ServerPlan plan, ServerProcess process) {
        this.kind = kind;
        this.plan = plan;
        this.process = process;
    }

    static SandboxServer start(ServerKind kind, Source source, ServerOptions options) {
        Scratch scratch = Scratch.create();
        ServerPlan plan = new ServerPlan(
                kind.distribution(),
                options,
                options.address() == null ? new Address(Loopback.HOST, Loopback.freePort()) : options.address(),
                UUID.randomUUID().toString(),
                scratch,
                Certificates.forServer(scratch.directory().resolve("tls")));
        SandboxServer server = new SandboxServer(kind, plan, source.factory().apply(plan));
        try {
            server.start();
            return server;
        } catch (RuntimeException e) {
            server.close();
            throw e;
        }
    }

    public ServerKind kind() {
        return kind;
    }

    public Address address() {
        return plan.address();
    }

    public String rootPassword() {
        return plan.rootPassword();
    }

    /** The server's certificate and the authority that signed it, which it also trusts for clients' certificates. */
    public Certificates certificates() {
        return plan.certificates();
    }

    /** Empty for a server in a container. */
    public OptionalLong pid() {
        return process.pid();
    }

    public String log() {
        return process.log();
    }

    /** Runs statements as root, on one connection. */
    public void execute(String... statements) throws SQLException {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    /** Starts the server, with its data and on its port, unless it runs. Waits until it takes logins. */
    public void start() {
        if (!process.isRunning()) {
            process.start();
        }
        long deadline = System.nanoTime() + START_LIMIT.toNanos();
        while (!takesLogins()) {
            if (!process.isRunning() || System.nanoTime() - deadline > 0) {
                throw new SandboxException(kind + " did not start. Its log ends:\n" + Shell.tail(log()));
            }
            try {
                Thread.sleep(50);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new SandboxException("interrupted while " + kind + " was starting");
            }
        }
    }

    /** A clean shutdown. */
    public void stop() {
        process.stop();
    }

    /** A crash, by SIGKILL. */
    public void kill() {
        process.kill();
    }

    @Override
    public void close() {
        plan.scratch().close();
    }

    @Override
    public String toString() {
        return kind + " on " + address();
    }

    private boolean takesLogins() {
        try {
            connect().close();
            return true;
        } catch (SQLException notYet) {
            return false;
        }
    }

    private Connection connect() throws SQLException {
        String security = plan.options().tls() ? "sslMode=trust" : "allowPublicKeyRetrieval=true";
        return DriverManager.getConnection(
                "jdbc:mariadb://" + address() + "/?connectTimeout=10000&" + security, "root", plan.rootPassword());
    }
}
