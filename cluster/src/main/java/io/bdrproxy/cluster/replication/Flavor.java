package io.bdrproxy.cluster.replication;

import io.bdrproxy.cluster.election.History;
import io.bdrproxy.cluster.election.Replication;
import io.bdrproxy.cluster.server.Server.Row;
import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.service.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;

/** How MySQL and MariaDB each word replication. */
enum Flavor {
    MYSQL("source", "replica") {
        @Override
        String state() {
            return """
                    @@global.server_uuid, @@global.gtid_executed,
                    @@global.gtid_mode = 'ON' AND @@global.log_bin AND @@global.log_replica_updates""";
        }

        @Override
        String requirement() {
            return "it needs log_bin, log_replica_updates and gtid_mode=ON";
        }

        @Override
        Replication replication(Row status) {
            return channel(
                    status,
                    status.get("source_uuid"),
                    status.get("auto_position").equals("1"),
                    "retrieved_gtid_set");
        }

        @Override
        String readOnly() {
            return "SET GLOBAL super_read_only = ON";
        }

        @Override
        List<String> prelude() {
            return List.of();
        }

        @Override
        String change(String options) {
            return "CHANGE REPLICATION SOURCE TO " + options
                    + ", SOURCE_AUTO_POSITION = 1, GET_SOURCE_PUBLIC_KEY = 1, SOURCE_RETRY_COUNT = 1000000000 FOR CHANNEL ''";
        }

        @Override
        String channel() {
            return " FOR CHANNEL ''";
        }
    },
    MARIADB("master", "slave") {
        @Override
        String state() {
            return """
                    @@global.server_id, CONCAT(@@global.gtid_binlog_state, ',', @@global.gtid_slave_pos),
                    @@global.log_bin AND @@global.log_slave_updates""";
        }

        @Override
        String requirement() {
            return "it needs log_bin and log_slave_updates";
        }

        @Override
        Replication replication(Row status) {
            return channel(
                    status,
                    status.get("master_server_id"),
                    !status.get("using_gtid").equals("No"),
                    "gtid_io_pos");
        }

        @Override
        String readOnly() {
            return "SET GLOBAL read_only = ON";
        }

        // A former master's own transactions are not in the position from which it replicates.
        @Override
        List<String> prelude() {
            return List.of("SET GLOBAL gtid_slave_pos = @@global.gtid_current_pos");
        }

        @Override
        String change(String options) {
            return "CHANGE MASTER TO " + options + ", MASTER_USE_GTID = slave_pos";
        }

        @Override
        String channel() {
            return "";
        }
    };

    private final String source;
    private final String replica;

    Flavor(String source, String replica) {
        this.source = source;
        this.replica = replica;
    }

    static Flavor of(Connection connection) throws SQLException {
        return Queries.version(connection).mariaDb() ? MARIADB : MYSQL;
    }

    /** Three columns: the origin of its GTIDs, what it has applied, and whether it meets the {@link #requirement}. */
    abstract String state();

    abstract String requirement();

    abstract Replication replication(Row status);

    abstract String readOnly();

    /** What must run before a channel is set up. */
    abstract List<String> prelude();

    /** The word that begins each option of {@link #change}. */
    String source() {
        return source.toUpperCase(Locale.ROOT);
    }

    abstract String change(String options);

    /** Limits a statement to the default channel. */
    abstract String channel();

    Replication channel(Row status, String origin, boolean byGtid, String received) {
        Replication.Reading reading = switch (status.get(replica + "_io_running")) {
            case "Yes" -> Replication.Reading.RUNNING;
            case "No" -> Replication.Reading.STOPPED;
            default -> Replication.Reading.CONNECTING;
        };
        boolean applying = status.get(replica + "_sql_running").equals("Yes");
        return new Replication(
                new Address(status.get(source + "_host"), Integer.parseInt(status.get(source + "_port"))),
                origin,
                byGtid,
                reading,
                applying,
                !status.get("sql_delay").equals("0"),
                History.parse(status.get(received)),
                reading == Replication.Reading.RUNNING ? "" : error(status.get("last_io_errno")),
                applying ? "" : error(status.get("last_sql_errno")));
    }

    /** The server's own words quote rows, and these go to Consul and to pages with no login. */
    private static String error(String number) {
        return number.equals("0") ? "" : "error " + number + ", which SHOW REPLICA STATUS explains";
    }
}
