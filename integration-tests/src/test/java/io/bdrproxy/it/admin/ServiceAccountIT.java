package io.bdrproxy.it.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.admin.sandbox.Certificates;
import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.admin.sandbox.ServerOptions;
import io.bdrproxy.cluster.service.BackendSettings;
import io.bdrproxy.cluster.service.BackendSettings.Verification;
import io.bdrproxy.cluster.service.Password;
import io.bdrproxy.cluster.service.ServiceAccount;
import io.bdrproxy.cluster.service.ServiceLogin;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.it.harness.Queries;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServiceAccountIT {
    private static final String CIPHER = "SHOW SESSION STATUS LIKE 'Ssl_cipher'";

    @TempDir
    private Path directory;

    @EachKind
    void aConnectionStartsAlikeWhateverTheServersSettings(ServerKind kind) throws SQLException {
        ServerOptions options = ServerOptions.DEFAULT
                .withoutTls()
                .with("--sql-mode=ANSI", "--autocommit=0", "--transaction-isolation=READ-COMMITTED")
                .with("--default-time-zone=+05:30", "--character-set-server=latin1");
        try (Database database = Database.start(kind, options);
                Connection root = database.root().connect()) {
            Login account = database.newUser();
            Queries.execute(root, "SET GLOBAL sql_select_limit = 0, GLOBAL sql_quote_show_create = 0");
            String aborted = "SHOW GLOBAL STATUS LIKE 'Aborted_connects'";
            List<List<String>> abortedBefore = Queries.rows(root, aborted);
            var login = new ServiceLogin(
                    settings(database, account, Password.of(account.password()), null), address(database));

            try (Connection first = login.getConnection()) {
                String isolation = kind == ServerKind.MYSQL ? "@@transaction_isolation" : "@@tx_isolation";
                assertThat(Queries.rows(
                                first,
                                "SELECT @@autocommit, @@character_set_client, @@sql_mode, @@time_zone,"
                                        + " @@sql_quote_show_create, @@lock_wait_timeout, DATABASE() IS NULL, "
                                        + isolation))
                        .containsExactly(List.of(
                                "1",
                                "utf8mb4",
                                "STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION",
                                "+00:00",
                                "1",
                                "20",
                                "1",
                                "REPEATABLE-READ"));
                assertThat(Queries.failure(first, "DO 1; DO 2").getErrorCode()).isEqualTo(1064);
                String started = Queries.value(first, "SELECT @bdr_server_started");
                String now = Queries.value(first, "SELECT UNIX_TIMESTAMP()");
                await().until(() ->
                        !Queries.value(first, "SELECT UNIX_TIMESTAMP()").equals(now));
                try (Connection later = login.getConnection()) {
                    assertThat(Queries.value(later, "SELECT @bdr_server_started"))
                            .isEqualTo(started)
                            .matches("\\d{10}");
                }
            }
            assertThat(Queries.rows(root, aborted))
                    .as("no handshake was abandoned")
                    .isEqualTo(abortedBefore);

            if (kind == ServerKind.MYSQL) {
                assertSha256Login(database, null);
            }

            var verified = new Verification(database.server().certificates().authority(), false);
            assertThatExceptionOfType(SQLException.class)
                    .isThrownBy(() -> cipher(database, account, verified))
                    .withMessageContaining("ssl not enabled");
        }
    }

    @EachKind
    void usesTlsIfItIsOfferedAndVerifiesItWithAnAuthority(ServerKind kind) throws SQLException {
        Database database = Database.shared(kind);
        Login account = database.newUser();
        var right = new Verification(database.server().certificates().authority(), true);
        var wrong = new Verification(Certificates.create(directory).authority(), false);

        assertThat(cipher(database, account, null)).isNotEmpty();
        assertThat(cipher(database, account, right)).isNotEmpty();
        if (kind == ServerKind.MYSQL) {
            assertSha256Login(database, right);
        }
        assertThatExceptionOfType(SQLException.class)
                .isThrownBy(() -> cipher(database, account, wrong))
                .withMessageContaining("PKIX");
    }

    @Test
    void readsThePasswordFileAtEachLoginAndSaysWhyOneFails() throws SQLException, IOException {
        Database database = Database.shared(Needs.anyKind());
        Login account = database.newUser();
        Path file = Files.writeString(directory.resolve("password"), account.password() + " \n");

        try (var service = new ServiceAccount(settings(database, account, Password.fromFile(file), null))) {
            service.use(address(database));
            assertThatExceptionOfType(SQLException.class)
                    .isThrownBy(service.dataSource()::getConnection)
                    .withMessageContainingAll("Access denied", "white space")
                    .withMessageNotContaining(account.password());

            Files.writeString(file, account.password() + "\n");
            await().ignoreExceptions().untilAsserted(() -> {
                try (Connection connection = service.dataSource().getConnection()) {
                    assertThat(Queries.value(connection, "SELECT CURRENT_USER()"))
                            .isEqualTo(account.user() + "@%");
                }
            });
        }
    }

    private static void assertSha256Login(Database database, Verification tls) throws SQLException {
        Login account = database.newUser();
        database.server()
                .execute("ALTER USER " + account.user() + " IDENTIFIED WITH sha256_password BY '" + account.password()
                        + "'");

        assertThat(cipher(database, account, tls).isEmpty()).isEqualTo(tls == null);
        assertThatExceptionOfType(SQLException.class)
                .isThrownBy(() -> cipher(database, account.as(account.user(), "wrong"), tls))
                .withMessageContaining("Access denied");
    }

    private static String cipher(Database database, Login account, Verification tls) throws SQLException {
        var login =
                new ServiceLogin(settings(database, account, Password.of(account.password()), tls), address(database));
        try (Connection connection = login.getConnection()) {
            return Queries.rows(connection, CIPHER).getFirst().get(1);
        }
    }

    private static InetSocketAddress address(Database database) {
        return database.server().address().literal().orElseThrow();
    }

    private static BackendSettings settings(Database database, Login account, Password password, Verification tls) {
        return new BackendSettings(database.server().address(), account.user(), password, tls);
    }
}
