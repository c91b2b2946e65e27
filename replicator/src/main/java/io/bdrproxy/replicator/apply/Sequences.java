package io.bdrproxy.replicator.apply;

import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.value.Change;
import io.bdrproxy.replicator.value.Layout;
import io.bdrproxy.replicator.value.Row;
import io.bdrproxy.replicator.write.Pipe;
import java.math.BigInteger;
import java.sql.SQLException;

/** Keeps a MariaDB sequence ahead of every value that a migration's source has handed out. */
final class Sequences {
    private Sequences() {}

    /** The source logs a row each time it reserves values. SETVAL never goes back, so it does no harm if it runs twice. */
    static void advance(Pipe pipe, Layout layout, Change change) throws SQLException, Stop {
        Row state = change.after();
        int next = layout.indexOf("next_not_cached_value");
        int cycle = layout.indexOf("cycle_count");
        if (state == null || next < 0 || cycle < 0) {
            throw new Stop(layout.name() + " is a sequence here, but not at the source");
        }
        pipe.add("DO SETVAL(" + layout.name().quoted() + ", " + new BigInteger(state.text(next)) + ", 0, "
                + new BigInteger(state.text(cycle)) + ")");
    }
}
