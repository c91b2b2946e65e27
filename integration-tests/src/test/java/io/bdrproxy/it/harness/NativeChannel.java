package io.bdrproxy.it.harness;

import io.bdrproxy.admin.sandbox.ServerKind;
import java.sql.SQLException;
import java.util.List;

/** The servers' own replication, between any two of one kind. */
public final class NativeChannel {
    private NativeChannel() {}

    /** Follows from the present end of the source's log, with a filter on {@code old_logs} that a fix must keep. */
    public static void start(Database replica, Database source, String channel) throws SQLException {
        Login root = source.root();
        root.execute(
                "SET sql_log_bin = 0",
                "CREATE USER copier IDENTIFIED BY 'copier'",
                "GRANT REPLICATION SLAVE ON *.* TO copier");
        List<String> log = root.rows("SHOW BINARY LOGS").getLast();
        String from =
                "@_HOST = '%s', @_PORT = %d, @_USER = 'copier', @_PASSWORD = 'copier', @_SSL = 1, @_LOG_FILE = '%s', @_LOG_POS = %s"
                        .formatted(root.host(), root.port(), log.get(0), log.get(1));
        String name = "'" + channel + "'";
        if (replica.kind() == ServerKind.MYSQL) {
            replica.server()
                    .execute(
                            "CHANGE REPLICATION SOURCE TO " + from.replace("@", "SOURCE") + " FOR CHANNEL " + name,
                            "CHANGE REPLICATION FILTER REPLICATE_WILD_IGNORE_TABLE = ('old\\_logs.%') FOR CHANNEL "
                                    + name,
                            "START REPLICA FOR CHANNEL " + name);
        } else {
            replica.server()
                    .execute(
                            "SET default_master_connection = " + name,
                            "CHANGE MASTER TO " + from.replace("@", "MASTER"),
                            "SET GLOBAL replicate_wild_ignore_table = 'old\\_logs.%'",
                            "START SLAVE");
        }
    }
}
