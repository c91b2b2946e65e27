package io.bdrproxy.replicator.link;

import io.bdrproxy.cluster.gtid.Gtid;
import io.bdrproxy.cluster.link.LinkState;
import io.bdrproxy.cluster.link.Order;
import io.bdrproxy.replicator.Failures;
import io.bdrproxy.replicator.LinkSettings;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.apply.Halt;
import io.bdrproxy.replicator.checkpoint.OwnRow;
import io.bdrproxy.replicator.start.SourceFailure;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Says what the working copy of a link is doing, in its row and in its process. */
record Reporter(String source, OwnRow row, Gauges gauges) {
    /** Says which of the two servers failed, and how. */
    static String blame(LinkSettings settings, SQLException failure) {
        return (failure instanceof SourceFailure
                        ? "The server of " + settings.site() + ", at "
                                + settings.source().address()
                        : "This site's server")
                + ": " + Failures.describe(failure);
    }

    void running(String note, @Nullable Order obeyed) throws SQLException, Stop {
        report(LinkState.RUNNING, note, "", obeyed);
    }

    /** It cannot go on for a reason that is not one transaction's, and looks again by itself. */
    void stopped(String reason, @Nullable Order obeyed) throws SQLException, Stop {
        report(LinkState.STOPPED, reason, "", obeyed);
    }

    void halted(Halt halt, @Nullable Order obeyed) throws SQLException, Stop {
        waiting(
                halt.gtid(),
                "Cannot apply " + halt.gtid() + ": " + halt.reason().replaceFirst("\\.$", "")
                        + ". Mend it and run ADMIN RESUME BDR LINK " + source + ", or SKIP or REPLACE the transaction.",
                obeyed);
    }

    void waiting(Gtid at, String reason, @Nullable Order obeyed) throws SQLException, Stop {
        report(LinkState.STOPPED, reason, at.toString(), obeyed);
    }

    void disconnected(String reason, @Nullable Order obeyed) throws SQLException, Stop {
        report(LinkState.DISCONNECTED, reason, "", obeyed);
    }

    private void report(LinkState state, String error, String stoppedAt, @Nullable Order obeyed)
            throws SQLException, Stop {
        row.report(state, error, stoppedAt, obeyed);
        gauges.state(state, error);
    }
}
