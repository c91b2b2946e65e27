package io.bdrproxy.cluster.site;

import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.policy.role.Role;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;

/** The table {@code _bdr.site}, as one site sees it. */
final class SiteRows {
    /** The lock under which the role is read: DDL shares it, and a change of role takes it alone. */
    enum Lock {
        NONE(""),
        SHARED(" LOCK IN SHARE MODE"),
        EXCLUSIVE(" FOR UPDATE");

        private final String clause;

        Lock(String clause) {
            this.clause = clause;
        }
    }

    /** What the table says about the site. */
    sealed interface Standing {}

    record Known(Role role) implements Standing {}

    /** The table holds only these other sites. */
    record Foreign(String others) implements Standing {}

    record TooNew(int format) implements Standing {}

    record Empty() implements Standing {}

    private record Row(String name, String role, int format) {}

    private final String site;

    SiteRows(String site) {
        this.site = site;
    }

    Standing read(Connection connection, Lock lock) throws SQLException {
        List<Row> rows = Queries.list(
                connection,
                "SELECT name, role, format FROM _bdr.site ORDER BY name" + lock.clause,
                row -> new Row(row.getString(1), row.getString(2), row.getInt(3)));
        int format = rows.stream().mapToInt(Row::format).max().orElse(Site.FORMAT);
        if (format > Site.FORMAT) {
            return new TooNew(format);
        }
        for (Row row : rows) {
            if (row.name().equals(site)) {
                try {
                    return new Known(Role.fromLabel(row.role()));
                } catch (IllegalArgumentException e) {
                    throw new SQLException("in _bdr.site, " + e.getMessage(), e);
                }
            }
        }
        return rows.isEmpty()
                ? new Empty()
                : new Foreign(rows.stream().map(Row::name).collect(Collectors.joining(", ")));
    }

    void add(Connection connection) throws SQLException {
        Queries.update(
                connection, "INSERT IGNORE INTO _bdr.site (name, role, format) VALUES (?, '', ?)", site, Site.FORMAT);
    }

    void setRole(Connection connection, Role role) throws SQLException {
        Queries.update(connection, "UPDATE _bdr.site SET role = ? WHERE name = ?", role.label(), site);
    }

    /** A sentence for the operator. */
    String describe(Standing standing) {
        return switch (standing) {
            case Known(Role role) -> "The role is '" + role.label() + "'.";
            case Foreign(String others) ->
                "_bdr belongs to the site " + others + ", not to " + site + ". If this database is a copy of that"
                        + " site's, run ADMIN ADOPT BDR SITE; otherwise correct 'site' in the settings.";
            case TooNew(int format) ->
                "_bdr has format " + format + ", and this version reads formats up to " + Site.FORMAT
                        + ". Upgrade bdr-proxy.";
            case Empty() -> "_bdr does not hold the site " + site + " yet.";
        };
    }

    /** Takes no lock, and creates nothing. */
    Standing look(Connection connection) throws SQLException {
        try {
            return read(connection, Lock.NONE);
        } catch (SQLException failure) {
            if (SiteSchema.isMissing(failure)) {
                return new Empty();
            }
            throw failure;
        }
    }
}
