package io.bdrproxy.cluster.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bdrproxy.cluster.service.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;

/** The links' tables in {@code _bdr}. A site with no link has none of them. */
public final class LinkTables {
    public static final String OPTIONS = " ENGINE=InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin";

    private static final List<String> DEFINITIONS = List.of("""
            CREATE TABLE IF NOT EXISTS _bdr.link_version (
              site VARCHAR(64) NOT NULL,
              source VARCHAR(64) NOT NULL,
              versions MEDIUMBLOB NOT NULL,
              PRIMARY KEY (site, source)
            )""", """
            CREATE TABLE IF NOT EXISTS _bdr.conflict (
              site VARCHAR(64) NOT NULL,
              id BIGINT NOT NULL AUTO_INCREMENT,
              source VARCHAR(64) NOT NULL,
              gtid VARCHAR(200) NOT NULL,
              table_schema VARCHAR(64) NOT NULL,
              table_name VARCHAR(64) NOT NULL,
              row_key TEXT NOT NULL,
              kind VARCHAR(32) NOT NULL,
              winner VARCHAR(64) NOT NULL,
              loser VARCHAR(64) NOT NULL,
              losing_row LONGTEXT NULL,
              settled_at DATETIME(6) NOT NULL,
              PRIMARY KEY (site, id),
              KEY by_id (id)
            )""", """
            CREATE TABLE IF NOT EXISTS _bdr.intervention (
              site VARCHAR(64) NOT NULL,
              id BIGINT NOT NULL AUTO_INCREMENT,
              source VARCHAR(64) NOT NULL,
              gtid VARCHAR(200) NOT NULL,
              action VARCHAR(16) NOT NULL,
              decided_by VARCHAR(400) NOT NULL,
              reason TEXT NOT NULL,
              replacement MEDIUMTEXT NOT NULL,
              done_at DATETIME(6) NOT NULL,
              PRIMARY KEY (site, id),
              KEY by_id (id)
            )""", """
            CREATE TABLE IF NOT EXISTS _bdr.question (
              site VARCHAR(64) NOT NULL,
              id BIGINT NOT NULL AUTO_INCREMENT,
              source VARCHAR(64) NOT NULL,
              subject VARCHAR(64) NOT NULL,
              asked_at DATETIME(6) NOT NULL,
              answer VARCHAR(16) NOT NULL DEFAULT 'OPEN',
              clock BIGINT NOT NULL DEFAULT 0,
              applied BIGINT NOT NULL DEFAULT 0,
              position TEXT NULL,
              detail TEXT NULL,
              PRIMARY KEY (site, id),
              KEY by_id (id)
            )""", """
            CREATE TABLE IF NOT EXISTS _bdr.link (
              site VARCHAR(64) NOT NULL,
              source VARCHAR(64) NOT NULL,
              serial BIGINT NOT NULL DEFAULT 0,
              incarnation BIGINT NOT NULL DEFAULT 0,
              position TEXT NULL,
              clock BIGINT NOT NULL DEFAULT 0,
              applied BIGINT NOT NULL DEFAULT 0,
              source_role VARCHAR(16) NOT NULL DEFAULT '',
              checkpoint MEDIUMTEXT NULL,
              committed_at BIGINT NOT NULL DEFAULT 0,
              lag_micros BIGINT NOT NULL DEFAULT 0,
              state VARCHAR(16) NOT NULL DEFAULT 'disconnected',
              error TEXT NULL,
              stopped_at VARCHAR(200) NOT NULL DEFAULT '',
              paused BOOLEAN NOT NULL DEFAULT FALSE,
              removed BOOLEAN NOT NULL DEFAULT FALSE,
              order_kind VARCHAR(16) NOT NULL DEFAULT '',
              order_gtid VARCHAR(200) NOT NULL DEFAULT '',
              order_text MEDIUMTEXT NULL,
              order_by VARCHAR(400) NOT NULL DEFAULT '',
              PRIMARY KEY (site, source)
            )""");

    private LinkTables() {}

    /** Creates what is missing, and enters the link with no position. It logs nothing if all is there. */
    public static void register(Connection connection, String site, String source) throws SQLException {
        if (LinkRow.all(connection, site).stream().noneMatch(row -> row.source().equals(source))) {
            for (String definition : DEFINITIONS) {
                Queries.update(connection, definition + OPTIONS);
            }
            Queries.update(connection, "INSERT IGNORE INTO _bdr.link (site, source) VALUES (?, ?)", site, source);
        }
    }

    /** The named lock that the working copy of a link holds. Such a name has at most 64 characters. */
    public static String lockName(String site, String source) {
        return "bdr-link-" + UUID.nameUUIDFromBytes((site + " " + source).getBytes(UTF_8));
    }
}
