package io.bdrproxy.replicator.binlog;

import io.bdrproxy.cluster.gtid.Gtid;
import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.cluster.service.ServiceLogin;
import io.bdrproxy.replicator.Stop;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Looks one transaction up in a server's binlog, and on MySQL reads no more of it than its head. */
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
            var source = Source.of(login, connection);
            try (var dump = new Dump(connection, source.version(), allBut(logged, before, gtid))) {
                Head head = firstHead(dump, end);
                if (head == null || !head.gtid().equals(gtid)) {
                    return NOT_THERE;
                }
                return OptionalLong.of(head.keepsCommitTime() ? head.committedMicros() : fromRows(dump, head, source));
            }
        } catch (IOException failure) {
            throw Dump.broken(failure);
        } catch (Stop refusal) {
            if (Binlog.isPurged(refusal)) {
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

    private static @Nullable Head firstHead(Dump dump, Offset end) throws IOException, SQLException, Stop {
        var place = new Place();
        Head head = null;
        while (head == null && place.offset().compareTo(end) < 0) {
            EventInput event = dump.next();
            place.pass(event);
            head = Head.read(event);
        }
        return head;
    }

    /** No row is kept, so it takes tens of thousands of savepoints to need a file. */
    private static long fromRows(Dump dump, Head head, Source source) throws IOException, SQLException, Stop {
        var tape = new Tape(Path.of(System.getProperty("java.io.tmpdir")), new byte[Binlog.HEAP_BYTES]);
        try (var open = new OpenGroup(
                head, new TableMaps(source.version()), new Recording(source, tape, (first, table) -> false))) {
            while (true) {
                EventInput event = dump.next();
                open.read(event);
                event.finish();
                Group group = open.finish();
                if (group != null) {
                    return group.committedMicros();
                }
            }
        } catch (UncheckedIOException failure) {
            throw failure.getCause();
        }
    }
}
