package io.bdrproxy.it.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import java.sql.SQLException;
import java.util.List;

class SysbenchIT {
    @EachKind
    void preparesAndRunsOnAPrimaryButCannotCleanUpThere(ServerKind kind) throws SQLException {
        Login login = Fixtures.primary(kind);

        sysbench(login, "prepare").run().success();
        for (String prepared : List.of("auto", "disable")) {
            assertThat(sysbench(login, "--db-ps-mode=" + prepared, "--threads=4", "--events=100", "--time=0", "run")
                            .run()
                            .success())
                    .containsPattern("transactions: +100 ")
                    .containsPattern("reconnects: +0 ");
        }

        assertThat(sysbench(login, "cleanup").run().out()).contains("8263");
        assertThat(login.value("SELECT COUNT(*) FROM sbtest1")).isEqualTo("2000");
    }

    private static Command sysbench(Login login, String... arguments) {
        return Command.tool(
                        "sysbench", "oltp_read_write", "--db-driver=mysql", "--table-size=2000", "--rand-type=uniform")
                .arguments(
                        "--mysql-host=" + login.host(), "--mysql-port=" + login.port(), "--mysql-db=" + login.schema())
                .arguments("--mysql-user=" + login.user(), "--mysql-password=" + login.password())
                .arguments(arguments);
    }
}
