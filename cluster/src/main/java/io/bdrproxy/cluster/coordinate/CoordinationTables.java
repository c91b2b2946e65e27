package io.bdrproxy.cluster.coordinate;

import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.cluster.site.SiteSchema;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** The tables of {@code _bdr} that coordinated DDL uses. A site with no link has none of them. */
public final class CoordinationTables {
    private static final String OPTIONS = " ENGINE=InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin";

    private static final List<String> DEFINITIONS = List.of("""
            CREATE TABLE IF NOT EXISTS _bdr.coordination (
              site VARCHAR(64) NOT NULL,
              stamp BIGINT NOT NULL,
              token VARCHAR(16) NOT NULL,
              step VARCHAR(16) NOT NULL,
              sites TEXT NOT NULL,
              statement MEDIUMTEXT NOT NULL,
              default_schema VARCHAR(64) NOT NULL,
              sql_mode TEXT NOT NULL,
              account VARCHAR(400) NOT NULL,
              system_zone VARCHAR(64) NOT NULL,
              expires_at DATETIME(6) NOT NULL,
              PRIMARY KEY (site)
            )""", """
            CREATE TABLE IF NOT EXISTS _bdr.hold (
              site VARCHAR(64) NOT NULL,
              origin VARCHAR(64) NOT NULL,
              stamp BIGINT NOT NULL,
              token VARCHAR(16) NOT NULL,
              step VARCHAR(16) NOT NULL,
              statement TEXT NOT NULL,
              round INT NOT NULL,
              note TEXT NOT NULL,
              fenced MEDIUMTEXT NOT NULL,
              written_through MEDIUMTEXT NOT NULL,
              routines MEDIUMTEXT NOT NULL,
              proxies INT NOT NULL,
              row_stalls INT NOT NULL DEFAULT 0,
              table_stalls INT NOT NULL DEFAULT 0,
              changed_at DATETIME(6) NOT NULL,
              PRIMARY KEY (site)
            )""");

    private CoordinationTables() {}

    /** It logs nothing if they are there. */
    public static void create(Connection connection) throws SQLException {
        if (list(connection, "SELECT COUNT(*) FROM _bdr.hold", row -> true).isEmpty()) {
            for (String definition : DEFINITIONS) {
                Queries.update(connection, definition + OPTIONS);
            }
        }
    }

    /** No row if the table is missing. */
    static <T> List<T> list(Connection connection, String query, Queries.RowReader<T> reader, Object... parameters)
            throws SQLException {
        try {
            return Queries.list(connection, query, reader, parameters);
        } catch (SQLException failure) {
            if (SiteSchema.isMissing(failure)) {
                return List.of();
            }
            throw failure;
        }
    }
}
