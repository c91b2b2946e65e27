package io.bdrproxy.replicator.binlog;

import io.bdrproxy.cluster.gtid.Gtid;
import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.cluster.service.ServiceLogin;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.replicator.Stop;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.OptionalLong;

/** Looks one transaction up in a server's binlog, and reads no more of it than its head. */
final class CommitTime {
    private static final OptionalLong NOT_THERE = OptionalLong.of(-1);

    private CommitTime() {}

    static OptionalLong of(ServiceLogin login, GtidPosition before, Gtid gtid) throws SQLException {
        try (Connection connection = login.getConnection()) {
            GtidPosition logged = GtidPosition.logged(connection);
            if (!logged.contains(gtid)) {
                return NOT_THERE;
            }
            Offset end = Offset.end(connection);
            var server = ServerVersion.parse(connection.getMetaData().getDatabaseProductVersion());
            try (var dump = new Dump(connection, server, allBut(logged, before, gtid))) {
                return find(dump, gtid, end);
            }
        } catch (IOException failure) {
            throw Dump.broken(failure);
        } catch (Stop refusal) {
            if (refusal.getCause() instanceof Refusals.Purged) {
                return OptionalLong.empty();
            }
            if (refusal.getCause() instanceof SQLException cause && cause.getErrorCode() != Refusals.NEEDS_PRIVILEGE) {
                return NOT_THERE;
            }
            throw new SQLException(refusal.getMessage(), refusal);
        }
    }

    /** A replica may have logged other origins and domains in another order, so the server skips all of those. */
    private static GtidPosition allBut(GtidPosition logged, GtidPosition before, Gtid gtid) {
        if (!(gtid instanceof Gtid.MariaDb wanted)) {
            return logged.without(GtidPosition.EMPTY.with(gtid));
        }
        GtidPosition position = GtidPosition.EMPTY;
        for (long domain : logged.domains().keySet()) {
            Gtid last = (domain == wanted.domain() ? before : logged).domains().get(domain);
            position = last == null ? position : position.with(last);
        }
        return position;
    }

    private static OptionalLong find(Dump dump, Gtid gtid, Offset end) throws IOException, SQLException, Stop {
        var place = new Place();
        while (place.offset().compareTo(end) < 0) {
            EventInput event = dump.next();
            place.pass(event);
            Head head = Head.read(event);
            if (head != null) {
                return head.gtid().equals(gtid) ? OptionalLong.of(head.committedMicros()) : NOT_THERE;
            }
        }
        return NOT_THERE;
    }
}
