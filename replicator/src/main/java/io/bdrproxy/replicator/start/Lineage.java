package io.bdrproxy.replicator.start;

import io.bdrproxy.cluster.gtid.Gtid;
import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.cluster.link.LinkRow;
import io.bdrproxy.cluster.service.ServiceLogin;
import io.bdrproxy.replicator.Failures;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.apply.Target;
import io.bdrproxy.replicator.binlog.Binlog;
import io.bdrproxy.replicator.checkpoint.Checkpoint;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** Checks that neither site has lost, or replaced, transactions that the other has applied. */
public final class Lineage {
    private static final String LACKS = "lacks ";

    private Lineage() {}

    /** MySQL would stream on in silence from a position that is ahead of it. */
    public static void check(Target target, Source source, Checkpoint own, @Nullable LinkRow back)
            throws SQLException, Stop {
        Checkpoint theirs = back == null || !back.positioned() ? null : Checkpoint.of(back);
        // The other thread may outlive this call, so it must not use the link's connection.
        Optional<String> lackedHere =
                theirs == null ? Optional.empty() : lacked(theirs, target.pipe().connection());
        // Each server scans up to a whole file to find a transaction, so both are asked at once.
        var here = new FutureTask<Optional<String>>(
                () -> theirs == null || lackedHere.isPresent() ? lackedHere : replaced(theirs, target.login()));
        Thread.startVirtualThread(here);
        Optional<String> lost = SourceFailure.during(() -> {
            Optional<String> lacked = lacked(own, source.connection());
            return lacked.isPresent() ? lacked : replaced(own, source.login());
        });
        if (lost.isPresent()) {
            String problem = lost.get() + ", which this site has applied.";
            if (problem.startsWith(LACKS) && source.isReadOnly()) {
                throw SourceFailure.of(new SQLException(
                        "it is read-only and " + problem + " The link goes on once it has caught up."));
            }
            throw new Stop("The server of " + source.site() + " " + problem
                    + " It was restored from a backup or promoted too early: rebuild one site from the other.");
        }
        lost = Failures.await(here);
        if (lost.isPresent()) {
            throw new Stop("This site's server " + lost.get() + ", which " + source.site() + " has applied. It was"
                    + " restored from a backup or promoted too early: rebuild one site from the other.");
        }
    }

    private static Optional<String> lacked(Checkpoint reader, Connection server) throws SQLException {
        String lacked = GtidPosition.lackedBy(server, reader.source().position());
        return lacked.isEmpty() ? Optional.empty() : Optional.of(LACKS + lacked);
    }

    private static Optional<String> replaced(Checkpoint reader, ServiceLogin login) throws SQLException {
        Checkpoint.Witness witness = reader.witness();
        if (witness == null) {
            return Optional.empty();
        }
        long committed = Binlog.commitTime(login, witness.before(), Gtid.parse(witness.gtid()))
                .orElse(witness.committedMicros());
        return committed == witness.committedMicros()
                ? Optional.empty()
                : Optional.of("has another transaction in the place of " + witness.gtid());
    }
}
