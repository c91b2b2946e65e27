package io.bdrproxy.cluster.site;

import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.policy.ddl.DdlClass;
import java.sql.Connection;
import java.sql.SQLException;

/** The stamps of DDL that a link applies. They name the remote origin, so that no link sends the DDL on. */
public final class LinkStamps {
    private final String site;

    public LinkStamps(String site) {
        this.site = site;
    }

    /** Opens one, in the connection's transaction, for DDL that the same connection will run. */
    public long open(
            Connection connection,
            String origin,
            long originClock,
            String role,
            String user,
            String schema,
            String statement)
            throws SQLException {
        return Queries.insert(
                connection,
                "INSERT INTO _bdr.stamp (site, origin, origin_clock, role, class, server, server_started, thread_id,"
                        + " pseudo_thread_id, user, default_schema, statement, opened_at, outcome) VALUES (?, ?, ?, ?, ?, "
                        + DdlRequest.SERVER_IDENTITY
                        + ", @bdr_server_started, CONNECTION_ID(), @@pseudo_thread_id, ?, ?, ?, UTC_TIMESTAMP(6), 'running')",
                site,
                origin,
                originClock,
                role,
                DdlClass.REPLICABLE.label(),
                user,
                schema,
                Stamps.shortened(statement));
    }

    /** It may have been closed already, with no outcome, after a crash. */
    public void close(Connection connection, long id, String outcome) throws SQLException {
        Queries.update(
                connection,
                "UPDATE _bdr.stamp FORCE INDEX (PRIMARY) SET closed_at = UTC_TIMESTAMP(6), outcome = ? WHERE site = ? AND id = ?",
                outcome,
                site,
                id);
    }
}
