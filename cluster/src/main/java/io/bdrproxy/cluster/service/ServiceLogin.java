package io.bdrproxy.cluster.service;

import io.bdrproxy.cluster.service.BackendSettings.Verification;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.security.cert.X509Certificate;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.Driver;
import org.mariadb.jdbc.HostAddress;

/** Opens one service connection for each call, in the same state whatever the server's global settings. */
public final class ServiceLogin extends ServiceDataSource {
    private static final Duration SOCKET_TIMEOUT = Duration.ofSeconds(40);

    private static final int ACCESS_DENIED = 1045;
    private static final int HOST_BLOCKED = 1129;
    private static final String NOBODY = "bdr-proxy-abandoned-login";

    /** The server keeps one count for the whole process, whichever part of it dials. */
    private static final TlsFailures TLS_FAILURES = new TlsFailures();

    /** Like the mysql client, we do not let an unverified server ask for mysql_clear_password. */
    private static final String WITHOUT_CLEAR_TEXT =
            "mysql_native_password,caching_sha2_password,client_ed25519,parsec," + Sha256Login.TYPE;

    /** None of these needs a privilege. DEFAULT would mean the global value, so "no limit" is spelt out. */
    private static final String SESSION = """
            SET NAMES utf8mb4, SESSION autocommit = 1, completion_type = 'NO_CHAIN',
                sql_mode = 'NO_ENGINE_SUBSTITUTION,STRICT_ALL_TABLES', time_zone = '+00:00',
                sql_select_limit = 18446744073709551615, sql_big_selects = 1, sql_safe_updates = 0,
                sql_auto_is_null = 0, sql_quote_show_create = 1, foreign_key_checks = 1, unique_checks = 1,
                default_storage_engine = InnoDB, default_tmp_storage_engine = InnoDB,
                lock_wait_timeout = 20, innodb_lock_wait_timeout = 20, wait_timeout = 3600,
            """;

    private final BackendSettings settings;
    private final InetSocketAddress server;
    private final Duration timeout;
    private final boolean watched;

    /** Connects to this server, whose certificate is checked against the host in the settings. */
    public ServiceLogin(BackendSettings settings, InetSocketAddress server) {
        this(settings, server, SOCKET_TIMEOUT);
    }

    /** The same, but waits no longer than the timeout for a packet. */
    public ServiceLogin(BackendSettings settings, InetSocketAddress server, Duration timeout) {
        this(settings, server, timeout, false);
    }

    private ServiceLogin(BackendSettings settings, InetSocketAddress server, Duration timeout, boolean watched) {
        this.settings = settings;
        this.server = server;
        this.timeout = timeout;
        this.watched = watched;
    }

    /** Its statements may take any time, and yet a connection that goes silent fails within seconds. */
    public static ServiceLogin watched(BackendSettings settings, InetSocketAddress server) {
        return new ServiceLogin(settings, server, Lifeline.TIMEOUT, true);
    }

    /** A place for the connection that watches this server. */
    WatchConnection newWatchConnection() {
        return new WatchConnection(settings, server);
    }

    /** Logs in and out again, which needs no grant. */
    public void tryLogin() throws SQLException {
        logIn(password()).close();
    }

    @Override
    public Connection getConnection() throws SQLException {
        Connection connection = logIn(password());
        try {
            prepare(connection);
            if (watched) {
                Lifeline.attach(connection, DirectSockets.OPENED.get(), new ServiceLogin(settings, server, timeout));
            }
            return connection;
        } catch (SQLException | RuntimeException failure) {
            connection.close();
            throw failure;
        }
    }

    private Connection logIn(String password) throws SQLException {
        try {
            Verification tls = settings.tls();
            Configuration configuration = configuration(settings.user(), password, tls);
            return tls == null
                    ? Driver.connect(configuration)
                    : TLS_FAILURES.attempt(
                            List.of(server, settings.address(), tls),
                            () -> List.of(authority(tls), shownCertificates()),
                            () -> Driver.connect(configuration));
        } catch (SQLException failure) {
            if (failure.getErrorCode() == HOST_BLOCKED) {
                String cure = ". Run TRUNCATE performance_schema.host_cache there, or FLUSH HOSTS on MariaDB";
                throw new SQLException(failure.getMessage() + cure, failure.getSQLState(), HOST_BLOCKED);
            }
            for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
                if (cause instanceof DirectSockets.Unreachable) {
                    throw new SQLException(
                            "cannot connect to " + Address.of(server) + ": " + cause.getMessage(), "08001", cause);
                }
            }
            if (failure.getErrorCode() != ACCESS_DENIED || password.equals(password.strip())) {
                throw failure;
            }
            String hint = "; the white space around the password was sent as part of it";
            throw new SQLException(failure.getMessage() + hint, failure.getSQLState(), ACCESS_DENIED);
        }
    }

    /** The file's bytes, or why there are none. */
    private static Object authority(Verification tls) {
        try {
            return ByteBuffer.wrap(Files.readAllBytes(tls.ca()));
        } catch (IOException failure) {
            return failure.toString();
        }
    }

    /** Learns them from a login that is denied, which gives away no password and which the server does not count. */
    private List<X509Certificate> shownCertificates() throws SQLException {
        UnverifiedTls.SHOWN.remove();
        try {
            Driver.connect(configuration(NOBODY, "", null)).close();
        } catch (SQLException failure) {
            boolean unanswered = failure.getErrorCode() == HOST_BLOCKED || failure.getCause() instanceof IOException;
            if (unanswered && UnverifiedTls.SHOWN.get().isEmpty()) {
                throw failure;
            }
        }
        return UnverifiedTls.SHOWN.get();
    }

    private Configuration configuration(String user, String password, @Nullable Verification tls) throws SQLException {
        var options = new Properties();
        options.setProperty(DirectSockets.OPTION, server.getAddress().getHostAddress());
        // Without the cache, a replaced CA file counts from the next login.
        var builder = Configuration.parse("jdbc:mariadb:///?disableSslContextCache=true", options).toBuilder()
                .addresses(HostAddress.from(settings.address().certifiedHost(server), server.getPort()))
                .socketFactory(DirectSockets.class.getName())
                .user(user)
                .password(password)
                .connectTimeout((int) Math.min(CONNECT_TIMEOUT.toMillis(), timeout.toMillis()))
                .socketTimeout((int) timeout.toMillis())
                .allowLocalInfile(false)
                .allowMultiQueries(false)
                .permitRedirect(false)
                .jdbcCompliantTruncation(false)
                .connectionTimeZone("UTC")
                .fallbackToSystemKeyStore(false)
                .connectionAttributes("program_name:bdr-proxy");
        if (tls == null) {
            return builder.sslMode("allow")
                    .tlsSocketType(UnverifiedTls.TYPE)
                    .allowPublicKeyRetrieval(true)
                    .restrictedAuth(WITHOUT_CLEAR_TEXT)
                    .build();
        }
        return builder.sslMode(tls.verifyName() ? "verify-full" : "verify-ca")
                .serverSslCert(tls.ca().toAbsolutePath().toString())
                .fallbackToSystemTrustStore(false)
                .build();
    }

    private String password() throws SQLException {
        try {
            return settings.password().read();
        } catch (IOException failure) {
            throw new SQLException(failure.getMessage(), "28000", failure);
        }
    }

    private static void prepare(Connection connection) throws SQLException {
        boolean mariaDb = Queries.version(connection).mariaDb();
        try (Statement statement = connection.createStatement()) {
            statement.execute(SESSION + (mariaDb ? "max_statement_time = 0" : "max_execution_time = 0"));
            statement.execute("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ WRITE");
            // Both terms count from the start of this statement, so every connection gets the same second. MySQL
            // fills this one table even with performance_schema off.
            statement.execute(
                    "SET @bdr_server_started = (SELECT UNIX_TIMESTAMP() - CAST(VARIABLE_VALUE AS SIGNED) FROM "
                            + (mariaDb ? "information_schema" : "performance_schema")
                            + ".global_status WHERE VARIABLE_NAME = 'Uptime')");
        }
    }
}
