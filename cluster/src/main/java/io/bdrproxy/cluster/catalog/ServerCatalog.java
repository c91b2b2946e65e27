package io.bdrproxy.cluster.catalog;

import io.bdrproxy.policy.ddl.Catalog;
import io.bdrproxy.policy.ddl.ObjectName;
import java.sql.SQLException;
import javax.sql.DataSource;

/** Asks the server every time: a cached answer could be stale after DDL that took another route. */
public final class ServerCatalog implements Catalog {
    private final DataSource service;

    public ServerCatalog(DataSource service) {
        this.service = service;
    }

    @Override
    public boolean hasTable(ObjectName table) {
        try (var connection = service.getConnection();
                var query = connection.prepareStatement(
                        "SELECT 1 FROM information_schema.TABLES WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?")) {
            query.setString(1, table.schema());
            query.setString(2, table.name());
            try (var rows = query.executeQuery()) {
                return rows.next();
            }
        } catch (SQLException e) {
            throw new UnavailableException("cannot read the catalogue: " + e.getMessage(), e);
        }
    }
}
