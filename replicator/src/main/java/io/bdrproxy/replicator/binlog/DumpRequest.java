package io.bdrproxy.replicator.binlog;

import com.github.shyiko.mysql.binlog.GtidSet;
import com.github.shyiko.mysql.binlog.network.protocol.command.DumpBinaryLogCommand;
import com.github.shyiko.mysql.binlog.network.protocol.command.DumpBinaryLogGtidCommand;
import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.replicator.Stop;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;

/** Prepares a session to be sent the log, and gives the command that asks for it. */
final class DumpRequest {
    private static final Duration HEARTBEAT = Duration.ofMillis(250);

    /** No host's IPv4 address, of which server ids are often made, is this high. */
    private static final long FIRST_READER_ID = 4_200_000_000L;

    private static final long READER_IDS = 90_000_000L;

    private static final int FIRST_EVENT = 4;
    private static final byte LONG_HEARTBEATS = 2;

    private DumpRequest() {}

    static byte[] prepare(Connection connection, ServerVersion server, GtidPosition after)
            throws SQLException, IOException, Stop {
        if (!(server.mariaDb() ? after.ranges() : after.domains()).isEmpty()) {
            throw new Stop("the position " + after + " is not in the notation of this server, which is "
                    + (server.mariaDb() ? "MariaDB" : "MySQL") + ". Check the link's address and its start position");
        }
        if (!holds(connection, "@@global.log_bin")) {
            throw new Stop("the server keeps no binlog. Turn log_bin on");
        }
        // A reader that waits for its target must not be taken for dead.
        Queries.update(connection, """
                SET @master_binlog_checksum = 'CRC32', @source_binlog_checksum = 'CRC32',
                  @master_heartbeat_period = ?, @source_heartbeat_period = ?, SESSION net_write_timeout = 3600""", HEARTBEAT.toNanos(), HEARTBEAT.toNanos());
        return server.mariaDb() ? mariaDb(connection, after) : mySql(connection, after);
    }

    private static byte[] mySql(Connection connection, GtidPosition after) throws SQLException, IOException, Stop {
        if (!holds(connection, "@@global.gtid_mode = 'ON'")) {
            throw new Stop("the server logs transactions without GTIDs. Set gtid_mode to ON");
        }
        GtidPosition purged = Queries.list(
                        connection, "SELECT @@global.gtid_purged", row -> GtidPosition.parse(row.getString(1)))
                .getFirst()
                .without(after);
        if (!purged.isEmpty()) {
            throw Refusals.purged(purged.toString());
        }
        // MySQL tells readers apart by this, when they have one, and not by their server ids.
        String uuid = UUID.randomUUID().toString();
        Queries.update(connection, "SET @slave_uuid = ?, @replica_uuid = ?", uuid, uuid);
        byte[] command = new DumpBinaryLogGtidCommand(FIRST_READER_ID, "", FIRST_EVENT, new GtidSet(after.toString()))
                .toByteArray();
        command[1] |= LONG_HEARTBEATS;
        return command;
    }

    private static byte[] mariaDb(Connection connection, GtidPosition after) throws SQLException, IOException {
        Queries.update(
                connection,
                "SET @mariadb_slave_capability = 4, @slave_gtid_strict_mode = 1, @slave_connect_state = ?",
                after.toString());
        return new DumpBinaryLogCommand(freeServerId(connection), "", FIRST_EVENT).toByteArray();
    }

    /** MariaDB ends any other dump with the same id. A named lock keeps this one ours until the session ends. */
    private static long freeServerId(Connection connection) throws SQLException {
        List<Long> replicas = replicas(connection);
        long number = Queries.list(connection, "SELECT CONNECTION_ID()", row -> row.getLong(1))
                .getFirst();
        while (true) {
            long id = FIRST_READER_ID + number++ % READER_IDS;
            if (!replicas.contains(id)
                    && holds(connection, "COALESCE(GET_LOCK('bdr-proxy reader " + id + "', 0), 1)")) {
                return id;
            }
        }
    }

    private static List<Long> replicas(Connection connection) throws SQLException {
        try {
            return Queries.list(connection, "SHOW SLAVE HOSTS", row -> row.getLong(1));
        } catch (SQLException failure) {
            if (failure.getErrorCode() != Refusals.NEEDS_PRIVILEGE) {
                throw failure;
            }
            return List.of();
        }
    }

    private static boolean holds(Connection connection, String condition) throws SQLException {
        return Queries.list(connection, "SELECT " + condition, row -> row.getBoolean(1))
                .getFirst();
    }
}
