package io.bdrproxy.replicator.binlog;

import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.policy.lex.ServerVersion;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * A place in one server's binlog files.
 *
 * @param file the number that ends the file's name
 */
public record Offset(long file, long position) implements Comparable<Offset> {
    public static Offset of(String file, long position) {
        return new Offset(Long.parseLong(file.substring(file.lastIndexOf('.') + 1)), position);
    }

    /** The statement whose first two columns are the last file and its length. */
    public static String query(ServerVersion server) {
        return !server.mariaDb() && server.id() >= 80200 ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS";
    }

    public static Offset end(Connection server) throws SQLException {
        String query = query(Queries.version(server));
        return Queries.list(server, query, row -> of(row.getString(1), row.getLong(2))).stream()
                .findFirst()
                .orElseThrow(() -> new SQLException("the server keeps no binlog: turn log_bin on"));
    }

    /**
     * An event's header has only the lower half of its end, and a file passes 4 GB with a large transaction. In doubt
     * this stays behind, and a heartbeat or the next file puts it right.
     */
    Offset advancedTo(int lowerHalf) {
        return new Offset(file, position + Math.max(0, lowerHalf - (int) position));
    }

    @Override
    public int compareTo(Offset other) {
        return file != other.file ? Long.compare(file, other.file) : Long.compare(position, other.position);
    }
}
