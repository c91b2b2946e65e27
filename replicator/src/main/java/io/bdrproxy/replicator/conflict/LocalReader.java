package io.bdrproxy.replicator.conflict;

import io.bdrproxy.cluster.service.ServiceLogin;
import io.bdrproxy.replicator.Failures;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.TableFilter;
import io.bdrproxy.replicator.Waiting;
import io.bdrproxy.replicator.binlog.Binlog;
import io.bdrproxy.replicator.binlog.Entry;
import io.bdrproxy.replicator.binlog.Group;
import io.bdrproxy.replicator.binlog.Offset;
import io.bdrproxy.replicator.fold.Content;
import io.bdrproxy.replicator.fold.Fold;
import io.bdrproxy.replicator.fold.SiteState;
import io.bdrproxy.replicator.fold.Step;
import io.bdrproxy.replicator.write.Pipe;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Follows the target's own log into {@link LocalWrites}, on a thread of its own. */
public final class LocalReader implements AutoCloseable {
    private final LocalWrites writes;
    private final Binlog binlog;
    private final Pipe pipe;
    private final Fold fold;
    private final VersionReader versions;
    private final Thread thread;
    private final AtomicBoolean rotated = new AtomicBoolean();
    private @Nullable Offset reached;
    private @Nullable Throwable failure;

    public LocalReader(
            String site,
            SiteState anchor,
            ServiceLogin login,
            String serviceUser,
            TableFilter filter,
            Path scratch,
            LocalWrites writes)
            throws SQLException, Stop {
        this.writes = writes;
        this.pipe = new Pipe(login.getConnection());
        try {
            this.binlog = Binlog.open(login, anchor.position(), scratch, VersionReader.keeping(filter));
        } catch (SQLException | Stop failure) {
            pipe.close();
            throw failure;
        }
        this.fold = new Fold(site, anchor);
        this.versions = new VersionReader(pipe, serviceUser);
        this.thread = Thread.ofPlatform()
                .name(Thread.currentThread().getName() + "-local")
                .daemon()
                .unstarted(this::run);
    }

    public void start() {
        thread.start();
    }

    public LocalWrites writes() {
        return writes;
    }

    private void run() {
        try (fold;
                pipe;
                binlog;
                writes) {
            while (true) {
                switch (binlog.next()) {
                    case Group group -> read(fold.accept(group));
                    case Entry.Rotated unused -> rotated.set(true);
                    // Ends any snapshot, and keeps the connection from timing out.
                    case Entry.Idle unused -> pipe.connection().rollback();
                }
                reach(binlog.offset());
            }
        } catch (SQLException | Stop | RuntimeException | Error end) {
            fail(end);
        }
    }

    private void read(Step step) throws SQLException, Stop {
        try (step) {
            if (step.content() instanceof Content.Definition && !pipe.server().mariaDb()) {
                awaitCommit(step);
            }
            if (writes.tracksOwnWrites() || !(step.content() instanceof Content.Writes)) {
                versions.read(step.content(), writes::wrote);
            }
            writes.passed(step);
        }
    }

    /** MySQL sends DDL before it commits it, as while it waits for a replica. Until then its catalogue has the old table. */
    private void awaitCommit(Step step) throws SQLException {
        String waiting =
                "SELECT WAIT_FOR_EXECUTED_GTID_SET(" + Pipe.text(step.gtid().toString()) + ", 1)";
        boolean committed;
        do {
            committed = pipe.ask(waiting).getFirst().text(0).equals("0");
        } while (!committed);
    }

    private synchronized void reach(Offset offset) {
        reached = offset;
        notifyAll();
    }

    private synchronized void fail(Throwable cause) {
        failure = cause;
        notifyAll();
    }

    /** Whether all of the log up to there has been read, within the time. */
    public synchronized boolean await(Offset offset, Duration patience) throws SQLException, Stop {
        long deadline = System.nanoTime() + patience.toNanos();
        while (true) {
            check();
            if (reached != null && reached.compareTo(offset) >= 0) {
                return true;
            }
            long left = deadline - System.nanoTime();
            if (left <= 0) {
                return false;
            }
            Waiting.on(this, Duration.ofNanos(left));
        }
    }

    /** Throws what ended the reader, if anything has. */
    public synchronized void check() throws SQLException, Stop {
        if (failure != null) {
            Failures.rethrow(failure);
        }
    }

    /** Whether a new file has begun since this was last asked. */
    public boolean takeRotation() {
        return rotated.getAndSet(false);
    }

    @Override
    public void close() {
        binlog.close();
    }
}
