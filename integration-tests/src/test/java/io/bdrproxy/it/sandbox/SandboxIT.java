package io.bdrproxy.it.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bdrproxy.admin.sandbox.Client;
import io.bdrproxy.admin.sandbox.Loopback;
import io.bdrproxy.admin.sandbox.SandboxException;
import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.admin.sandbox.ServerOptions;
import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.Driver;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.it.harness.Queries;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

class SandboxIT {
    @EachKind
    void aServerLogsRowsAndHasVerifiableTls(ServerKind kind) throws SQLException {
        Database database = Database.shared(kind);
        Path authority = database.server().certificates().authority();
        try (Connection connection =
                database.root().connect(Driver.MARIADB, "sslMode=verify-full", "serverSslCert=" + authority)) {
            assertThat(Queries.rows(connection, "SELECT @@log_bin + 0, @@binlog_format, @@local_infile + 0"))
                    .containsExactly(List.of("1", "ROW", "1"));
            assertThat(Queries.value(connection, "SELECT VERSION()").contains("MariaDB"))
                    .isEqualTo(kind == ServerKind.MARIADB);
        }
    }

    @EachKind
    void nobodyGetsInWithoutAPassword(ServerKind kind) {
        for (String user : List.of("root", "mysql", "stranger", System.getProperty("user.name"))) {
            assertThatThrownBy(() -> Database.shared(kind).root().as(user, "").connect())
                    .isInstanceOf(SQLException.class);
        }
    }

    @EachKind
    void everyClientReachesEveryServer(ServerKind kind) throws SQLException {
        Login user = Database.shared(kind).newUser();
        for (ServerKind maker : Needs.kinds()) {
            Command client = Command.client(Client.shell(maker), user).arguments("-N");
            assertThat(client.input("SELECT 6 * 7").run().success()).isEqualTo("42\n");
        }
        try (Connection connection = user.connect(Driver.MYSQL)) {
            assertThat(Queries.value(connection, "SELECT 6 * 7")).isEqualTo("42");
        }
    }

    @Test
    void theMariaDbClientFindsItsEd25519Plugin() throws SQLException {
        Login root = Database.shared(ServerKind.MARIADB).root();
        root.execute("INSTALL SONAME 'auth_ed25519'", "CREATE USER curve IDENTIFIED VIA ed25519 USING PASSWORD('x')");
        Command client = Command.client(Client.MARIADB, root.as("curve", "x"));
        assertThat(client.input("SELECT CURRENT_USER()").run().success()).contains("curve@%");
    }

    @EachKind
    void aServerOfOnesOwnObeysOptionsSurvivesACrashAndLeavesNothing(ServerKind kind) throws SQLException {
        ServerOptions options =
                ServerOptions.DEFAULT.withoutTls().withDurability().with("--max-connections=77");
        Login login;
        Path files;
        try (Database database = Database.start(kind, options)) {
            login = database.newSchema();
            files = database.server().certificates().directory().getParent();
            login.execute("CREATE TABLE t (id INT)", "INSERT INTO t VALUES (5)");
            database.server().kill();
            database.server().start();

            assertThat(login.rows("SELECT id, @@max_connections FROM t")).containsExactly(List.of("5", "77"));
            assertThatThrownBy(() -> login.connect(Driver.MARIADB, Driver.MARIADB.tls(true)))
                    .hasMessageContaining("ssl not enabled");
        }
        assertThat(files).doesNotExist();
        assertThat(Loopback.isFree(login.port())).isTrue();
    }

    @Test
    void noTwoServersShareAnIdentity() throws SQLException {
        Login shared = Database.shared(ServerKind.MYSQL).root();
        try (Database other = Database.start(ServerKind.MYSQL, ServerOptions.DEFAULT)) {
            for (String question :
                    List.of("SELECT @@server_uuid", "SHOW STATUS LIKE 'Caching_sha2_password_rsa_public_key'")) {
                assertThat(other.root().rows(question)).isNotEqualTo(shared.rows(question));
            }
            assertThat(other.root().password()).isNotEqualTo(shared.password());
        }
    }

    @Test
    void aServerThatCannotStartSaysWhy() {
        assertThatThrownBy(() -> Database.start(Needs.anyKind(), ServerOptions.DEFAULT.with("--no-such-option=1")))
                .isInstanceOf(SandboxException.class)
                .hasMessageContaining("no-such-option");
    }
}
