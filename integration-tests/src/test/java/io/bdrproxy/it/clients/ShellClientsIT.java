package io.bdrproxy.it.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.Client;
import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.Result;
import java.io.IOException;
import java.sql.SQLException;

/** The servers' own command-line programs. */
class ShellClientsIT {
    @EachKind
    void eitherShellPrintsWhatItDoesDirectAndShowsARefusal(ServerKind kind) throws SQLException, IOException {
        Proxy proxy = Proxy.shared(kind);
        Login direct = shop(kind);
        Login proxied = direct.through(proxy);
        proxied.execute("ADMIN SET BDR ROLE PRIMARY");
        // A MariaDB server does not know the collation with which the mysql client logs in.
        String reads = "SET NAMES utf8mb4; "
                + "SELECT id, name, SHA2(photo, 256) FROM customers; CALL report(); SELECT 1 / 0; SHOW WARNINGS;";
        for (ServerKind maker : Needs.kinds()) {
            Client shell = Client.shell(maker);
            assertThat(run(shell, proxied, reads, "--table", "--column-type-info")
                            .success())
                    .contains("Zoë")
                    .isEqualTo(run(shell, direct, reads, "--table", "--column-type-info")
                            .success());

            Result session = run(shell, proxied, """
                    admin show bdr role;
                    CREATE TABLE by_%s (id INT PRIMARY KEY);
                    /*!50000 DROP TABLE orders */;
                    SELECT COUNT(*) FROM orders;
                    """.formatted(shell), "--force", "--compress", "--comments");
            assertThat(session.out()).isEqualTo("BDR_ROLE\nprimary\nCOUNT(*)\n2\n");
            assertThat(session.err()).containsOnlyOnce("ERROR").contains("ERROR 8263 (HY000) at line 3");
        }
    }

    @EachKind
    void aDumpAndItsRestoreLoseNothing(ServerKind kind) throws SQLException, IOException {
        Proxy proxy = Proxy.shared(kind);
        Login original = shop(kind);
        Login copy = proxy.newSchema();
        String expected = dump(kind, original);

        copy.execute("ADMIN SET BDR ROLE SECONDARY");
        String dump = dump(kind, original.through(proxy));
        assertThat(dump.equals(expected)).as("the dump equals a direct one").isTrue();
        assertThat(dump).contains("Zoë", "rounded", "report", "totals");
        assertThat(run(Client.shell(kind), copy, dump).err()).contains("ERROR 8263");
        assertThat(copy.rows("SHOW TABLES")).isEmpty();

        copy.execute("ADMIN UNSET BDR ROLE");
        run(Client.shell(kind), copy, dump).success();
        assertThat(dump(kind, copy).equals(expected))
                .as("the copy dumps as the original does")
                .isTrue();
    }

    private static Login shop(ServerKind kind) throws SQLException, IOException {
        Login direct = Database.shared(kind).newSchema();
        run(Client.shell(kind), direct, Fixtures.resource("shop.sql")).success();
        return direct;
    }

    private static String dump(ServerKind kind, Login login) {
        Command dump = Command.client(Client.dump(kind), login)
                .arguments("--single-transaction", "--routines", "--events", "--hex-blob", "--skip-comments");
        if (kind == ServerKind.MYSQL) {
            dump.arguments("--set-gtid-purged=OFF");
        }
        return dump.arguments(login.schema()).run().success();
    }

    private static Result run(Client shell, Login login, String script, String... options) {
        return Command.client(shell, login)
                .arguments("--default-character-set=utf8mb4")
                .arguments(options)
                .arguments(login.schema())
                .input(script)
                .run();
    }
}
