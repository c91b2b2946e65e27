package io.bdrproxy.it.harness;

import io.bdrproxy.admin.sandbox.ServerKind;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** What a server needs before it joins a {@link Mesh}. */
public final class MeshServer {
    public static final String LINK_GRANTS = "SELECT, INSERT, UPDATE, DELETE, CREATE, ALTER, INDEX, DROP, REFERENCES,"
            + " EXECUTE, CREATE VIEW, CREATE ROUTINE, ALTER ROUTINE, TRIGGER, PROCESS, REPLICATION SLAVE,"
            + " REPLICATION CLIENT ON *.*";

    private MeshServer() {}

    /** Creates the service account, with no more than links need, and the markers' table. It logs nothing a second time. */
    public static void prepare(Database server, boolean managed) throws SQLException {
        Login root = server.root();
        if (root.rows("SELECT 1 FROM mysql.user WHERE Repl_slave_priv = 'Y' AND user = '"
                        + ProxyConfiguration.SERVICE_USER + "'")
                .isEmpty()) {
            List<String> grants = new ArrayList<>(List.of(LINK_GRANTS, "ALL ON `_bdr`.*"));
            if (!managed) {
                grants.add(unmanagedGrants(server));
            }
            server.createUser(
                    ProxyConfiguration.SERVICE_USER,
                    ProxyConfiguration.SERVICE_PASSWORD,
                    grants.toArray(String[]::new));
        }
        if (root.rows("SHOW DATABASES LIKE '" + Mesh.MARKERS + "'").isEmpty()) {
            root.execute(
                    "CREATE DATABASE " + Mesh.MARKERS + " CHARACTER SET ascii",
                    "CREATE TABLE " + Mesh.MARKERS
                            + ".marker (site VARCHAR(16), serial BIGINT, PRIMARY KEY (site, serial))"
                            + " ENGINE=InnoDB");
        }
    }

    /** To apply rows without firing triggers, and to keep the definer of a view or a routine. */
    public static String unmanagedGrants(Database server) throws SQLException {
        if (server.kind() == ServerKind.MARIADB) {
            return "BINLOG REPLAY, SET USER ON *.*";
        }
        return server.root().value("SELECT VERSION()").startsWith("8.0.")
                ? "REPLICATION_APPLIER, SYSTEM_USER, SET_USER_ID ON *.*"
                : "REPLICATION_APPLIER, SYSTEM_USER, SET_ANY_DEFINER, ALLOW_NONEXISTENT_DEFINER ON *.*";
    }
}
