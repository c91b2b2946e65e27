package io.bdrproxy.it.links;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** At a linked site, no client of the proxy can write what a link would not see. */
class UnloggedWritesIT {
    @EachKind
    void eachRouteToAnUnloggedWriteIsRefused(ServerKind kind) throws Exception {
        Mesh mesh = Mesh.shared(kind);
        String schema = mesh.newSchema(
                "CREATE TABLE t (id INT PRIMARY KEY, binlog_format TEXT)",
                "CREATE PROCEDURE quiet() BEGIN SET sql_log_bin = 0; INSERT INTO t (id) VALUES (1); END",
                """
                CREATE PROCEDURE looks() BEGIN
                  IF @@sql_log_bin = 0 THEN SET @sql_log_bin = 0; END IF;
                  UPDATE t SET binlog_format = 'MIXED';
                END""");
        List<String> routes = new ArrayList<>(List.of(
                "SET @@SESSION.SQL_LOG_BIN= 0",
                "/*!50000 SET @a = 1, `sql_log_bin` := OFF */",
                "SET @a = 1, sql_log_bin = 1 - 1",
                "SET binlog_format = 'STATEMENT'",
                "CALL quiet",
                "EXECUTE off"));
        if (kind == ServerKind.MARIADB) {
            routes.addAll(List.of(
                    "SET STATEMENT sql_log_bin=0 FOR INSERT INTO t (id) VALUES (2)",
                    "EXECUTE IMMEDIATE 'SET sql_log_bin = 0'",
                    "BEGIN NOT ATOMIC SET binlog_format = MIXED; END"));
        }
        try (Connection client = mesh.west().in(schema).connect()) {
            Queries.execute(client, "PREPARE off FROM 'SET sql_log_bin = 0'");
            for (String route : routes) {
                SQLException refusal = Queries.failure(client, route);
                assertThat(refusal.getErrorCode() + " " + refusal.getMessage())
                        .as(route)
                        .startsWith("8263")
                        .contains("west would differ from east");
            }
            Queries.execute(
                    client,
                    "SET @was = @@SESSION.SQL_LOG_BIN, sql_log_bin = 1, binlog_format = ROW",
                    "INSERT INTO t (id) VALUES (3)",
                    "CALL looks");
            // A managed service's routines switch the binlog off for their own tables.
            Queries.execute(client, "USE mysql");
            mesh.west().direct().execute("CREATE PROCEDURE mysql.rds_quiet() SET @@sql_log_bin = @@sql_log_bin");
            Queries.execute(client, "CALL rds_quiet", "DROP PROCEDURE rds_quiet");
        }
        mesh.awaitEqual(schema);
        assertThat(mesh.east().in(schema).rows("SELECT * FROM t")).containsExactly(List.of("3", "MIXED"));
    }
}
