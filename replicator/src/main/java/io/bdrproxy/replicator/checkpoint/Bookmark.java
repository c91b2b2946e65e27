package io.bdrproxy.replicator.checkpoint;

import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.conflict.LocalWrites;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How far a running link has got, and how much of that is committed. */
public final class Bookmark {
    private final OwnRow row;
    private final LocalWrites local;
    private final Supplier<@Nullable Untold> onItsWay;
    private final InstantSource clock;
    private Checkpoint committed;
    private Checkpoint passed;
    private Checkpoint open;
    private long lagMicros;

    /** The supplier gives what has been committed, and the plugins have not yet heard. */
    public Bookmark(
            OwnRow row, Checkpoint start, LocalWrites local, Supplier<@Nullable Untold> onItsWay, InstantSource clock) {
        this.onItsWay = onItsWay;
        this.row = row;
        this.local = local;
        this.clock = clock;
        this.committed = start;
        this.passed = start.owing(null);
        this.open = start;
    }

    /** The committed checkpoint, moved past the transactions after it that had nothing to apply. */
    public Checkpoint passed() {
        return passed;
    }

    public void pass(Checkpoint next) {
        passed = next;
    }

    public Checkpoint committed() {
        return committed;
    }

    /** The lag that the row shows. */
    public long lagMicros() {
        return lagMicros;
    }

    /** Starts a transaction that ends at that checkpoint. */
    public void begin(Checkpoint next, long lag) throws SQLException, Stop {
        open = owingAll(anchored(next));
        lagMicros = lag;
        row.begin(open, lag);
    }

    /** Makes the open transaction end at another. */
    public void amend(Checkpoint next) throws SQLException, Stop {
        open = owingAll(next.with(open.local()));
        row.write(open, lagMicros);
    }

    public void commit() throws SQLException, Stop {
        row.commit();
        committed = open;
        row.committed(committed);
        passed = open.owing(null);
    }

    private Checkpoint owingAll(Checkpoint next) {
        return next.owing(Untold.join(onItsWay.get(), next.untold()));
    }

    /** Commits what has been passed. */
    public void save() throws SQLException, Stop {
        save(0);
    }

    /** The same, while the link is so far behind. */
    public void save(long lag) throws SQLException, Stop {
        begin(passed, lag);
        commit();
    }

    /** The anchor stays while the local log may be needed to tell whether DDL ran. */
    private Checkpoint anchored(Checkpoint next) {
        if (passed.intent() != null) {
            return next;
        }
        return next.with(next.local()
                .at(local.acknowledge(passed.source(), passed.local().matched(), clock.instant())));
    }
}
