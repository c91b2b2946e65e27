package io.bdrproxy.cluster.site;

import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.policy.role.Role;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The tables of {@code _bdr}. Every row is keyed by its site, the format version too, so that the servers' own
 * replication can copy the schema between sites without a clash.
 */
public final class SiteSchema {
    public static final String NAME = "_bdr";

    private static final int UNKNOWN_SCHEMA = 1049;
    private static final int UNKNOWN_TABLE = 1146;

    private static final List<String> DEFINITIONS =
            List.of("CREATE DATABASE IF NOT EXISTS _bdr CHARACTER SET utf8mb4 COLLATE utf8mb4_bin", """
            CREATE TABLE IF NOT EXISTS _bdr.stamp (
              site VARCHAR(64) NOT NULL,
              id BIGINT NOT NULL AUTO_INCREMENT,
              origin VARCHAR(64) NOT NULL,
                      origin_clock BIGINT NOT NULL DEFAULT 0,
              role VARCHAR(16) NOT NULL,
              class VARCHAR(16) NOT NULL,
              server VARCHAR(300) NOT NULL,
              server_started BIGINT NOT NULL,
              thread_id BIGINT NOT NULL,
              pseudo_thread_id BIGINT NOT NULL,
              user VARCHAR(400) NOT NULL,
              default_schema VARCHAR(64) NOT NULL,
              statement MEDIUMTEXT NOT NULL,
              opened_at DATETIME(6) NOT NULL,
              closed_at DATETIME(6) NULL,
              outcome VARCHAR(16) NOT NULL,
              PRIMARY KEY (site, id),
              KEY by_id (id),
              KEY by_closing (site, closed_at)
            ) ENGINE=InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin""", """
            CREATE TABLE IF NOT EXISTS _bdr.drain (
              site VARCHAR(64) NOT NULL,
              drained_by VARCHAR(400) NOT NULL,
              drained_at DATETIME(6) NOT NULL,
              PRIMARY KEY (site)
            ) ENGINE=InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin""", """
            CREATE TABLE IF NOT EXISTS _bdr.drain_holdout (
              site VARCHAR(64) NOT NULL,
              process CHAR(36) NOT NULL,
              proxy VARCHAR(600) NOT NULL,
              sessions INT NOT NULL,
              thread_id BIGINT UNSIGNED NOT NULL,
              seen_at DATETIME(6) NOT NULL,
              PRIMARY KEY (site, process)
            ) ENGINE=InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin""", """
            CREATE TABLE IF NOT EXISTS _bdr.site (
              name VARCHAR(64) NOT NULL,
              role VARCHAR(16) NOT NULL,
              format INT NOT NULL,
              PRIMARY KEY (name)
            ) ENGINE=InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin""");

    private SiteSchema() {}

    static void create(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String definition : DEFINITIONS) {
                statement.execute(definition);
            }
        }
    }

    /** The sites that a server's {@code _bdr} holds; none if it has none. Nothing is created. */
    public static Set<String> sites(Connection connection) throws SQLException {
        try {
            return Set.copyOf(Queries.list(connection, "SELECT name FROM _bdr.site", row -> row.getString(1)));
        } catch (SQLException failure) {
            if (isMissing(failure)) {
                return Set.of();
            }
            throw failure;
        }
    }

    public static boolean isMissing(SQLException failure) {
        return failure.getErrorCode() == UNKNOWN_SCHEMA || failure.getErrorCode() == UNKNOWN_TABLE;
    }

    /** Why a server's {@code _bdr} cannot be used as that site's; empty if it can. */
    public static Optional<String> obstacle(Connection connection, String site) throws SQLException {
        var rows = new SiteRows(site);
        SiteRows.Standing standing = rows.look(connection);
        return standing instanceof SiteRows.Known ? Optional.empty() : Optional.of(rows.describe(standing));
    }

    /** The label of that site's role on a server; empty if it has none. */
    public static String role(Connection connection, String site) throws SQLException {
        return new SiteRows(site).look(connection) instanceof SiteRows.Known(Role role) ? role.label() : "";
    }
}
