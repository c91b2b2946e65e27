package io.bdrproxy.replicator.apply;

import io.bdrproxy.cluster.coordinate.Hold;
import io.bdrproxy.cluster.link.LinkRow;
import io.bdrproxy.cluster.link.LinkState;
import io.bdrproxy.cluster.link.Order;
import io.bdrproxy.cluster.site.LinkStamps;
import io.bdrproxy.cluster.site.SiteSchema;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.replicator.Failures;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.checkpoint.Bookmark;
import io.bdrproxy.replicator.checkpoint.Checkpoint;
import io.bdrproxy.replicator.checkpoint.Untold;
import io.bdrproxy.replicator.conflict.LocalWrites;
import io.bdrproxy.replicator.ddl.Logged;
import io.bdrproxy.replicator.fold.Content;
import io.bdrproxy.replicator.fold.Step;
import io.bdrproxy.replicator.fold.Version;
import io.bdrproxy.replicator.write.Pipe;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs the statements that stand for one of the source's transactions, each exactly once. DDL commits by itself, so a
 * stamp records the intent first, and after a crash the target's own log says whether it ran. The link's named lock is
 * held by the session that runs the DDL, so no other copy looks while it may still be running.
 */
public final class StatementRunner {
    private static final int NO_SCHEMA = 1046;
    private static final int UNKNOWN_SCHEMA = 1049;
    private static final int UNKNOWN_TABLE = 1051;
    private static final int FIRST_LOCK_WAIT_SECONDS = 2;
    private static final int LONGEST_LOCK_WAIT_SECONDS = 256;

    /**
     * One statement to run.
     *
     * @param setUp statements that give DDL its session
     */
    public record Command(Sql sql, String schema, List<String> setUp, boolean ddl, String role, String user) {}

    /** Adds to the transaction that records the end. */
    @FunctionalInterface
    public interface Ending {
        void queue() throws SQLException, Stop, Halt;
    }

    private final Target target;
    private final Bookmark bookmark;
    private final LocalWrites local;
    private final LinkStamps stamps;

    /** The reader behind {@code local} must have caught up since the link's lock was taken. */
    public StatementRunner(Target target, Bookmark bookmark, LocalWrites local) {
        this.target = target;
        this.bookmark = bookmark;
        this.local = local;
        this.stamps = new LinkStamps(target.site());
    }

    /** Runs those that have not run, and moves the checkpoint past the step. */
    public void run(Step step, Version version, List<Command> commands, @Nullable Untold untold, Ending ending)
            throws SQLException, Stop, Halt {
        String gtid = step.gtid().toString();
        Checkpoint.Intent intent = bookmark.passed().intent();
        int done = intent == null ? 0 : intent.done();
        // Rows are replaced as a whole. What replaces DDL may copy a table, a chunk at a time.
        boolean together = !(step.content() instanceof Content.Definition);
        long ranUnder = 0;
        if (intent != null && intent.stamp() != 0 && local.ranUnder(intent.stamp())) {
            ranUnder = intent.stamp();
            done++;
        }
        long abandoned = intent == null || ranUnder != 0 ? 0 : intent.stamp();
        while (true) {
            // One transaction closes the last stamp, runs the statements up to the next DDL, and opens its stamp.
            int next = done;
            while (next < commands.size() && !commands.get(next).ddl() && (together || next == done)) {
                next++;
            }
            boolean last = next >= commands.size();
            Checkpoint passed = bookmark.passed();
            bookmark.begin(last ? passed.after(step).carrying(version).owing(untold) : passed, 0);
            closeStamp(ranUnder, "ok");
            closeStamp(abandoned, "not run");
            abandoned = 0;
            LinkRow row = target.row().row();
            if (!last && !row.stoppedAt().isEmpty()) {
                // No other order may take the place of one that is half done.
                target.row().queueReport(LinkState.RUNNING, row.error(), "", null);
            }
            for (int i = done; i < next; i++) {
                try {
                    write(commands.get(i));
                } catch (SQLException failure) {
                    throw failed(step, commands, done, i, ranUnder, "ok", failure);
                }
            }
            if (last) {
                try {
                    ending.queue();
                } catch (Halt unfilled) {
                    throw withdraw(unfilled, ranUnder, "ok");
                }
                bookmark.commit();
                return;
            }
            Command command = commands.get(next);
            if (!command.ddl()) {
                ranUnder = 0;
                done = next;
                bookmark.amend(passed.intending(new Checkpoint.Intent(gtid, done, 0)));
                bookmark.commit();
                continue;
            }
            ranUnder = stamps.open(
                    connection(),
                    version.site(),
                    version.clock(),
                    command.role(),
                    command.user(),
                    command.schema(),
                    command.sql().text());
            bookmark.amend(passed.intending(new Checkpoint.Intent(gtid, next, ranUnder)));
            bookmark.commit();
            try {
                define(command);
            } catch (SQLException failure) {
                throw failed(step, commands, next, next, ranUnder, "error " + failure.getErrorCode(), failure);
            }
            done = next + 1;
        }
    }

    private void write(Command command) throws SQLException, Stop {
        use(command);
        // The applier may have left them off.
        target.pipe().add("SET SESSION foreign_key_checks = 1");
        target.pipe().add(command.sql().toBytes());
        target.pipe().flush();
    }

    /** A wait for the table holds up its clients, so the first ones are short. */
    private void define(Command command) throws SQLException, Stop {
        Pipe pipe = target.pipe();
        Connection connection = connection();
        int timeout = connection.getNetworkTimeout();
        use(command);
        for (int wait = FIRST_LOCK_WAIT_SECONDS; ; wait = Math.min(wait * 2, LONGEST_LOCK_WAIT_SECONDS)) {
            try {
                // Without autocommit, MariaDB's EXCHANGE PARTITION waits for its own lock.
                pipe.add("SET autocommit = 1, lock_wait_timeout = " + wait);
                for (String setting : command.setUp()) {
                    pipe.add(setting);
                }
                pipe.flush();
                connection.setNetworkTimeout(Runnable::run, 0);
                pipe.add(command.sql().toBytes());
                pipe.flush();
                return;
            } catch (SQLException failure) {
                if (droppedTheRest(command, failure)) {
                    return;
                }
                if (!Failures.isContention(failure)) {
                    throw failure;
                }
            } finally {
                if (!connection.isClosed()) {
                    connection.setNetworkTimeout(Runnable::run, timeout);
                    pipe.reset();
                }
            }
            Hold.stalledOnTable(connection, target.site());
            connection.commit();
            LinkRow row = target.row().poll();
            if (row.order().gtid().isEmpty()) {
                target.row()
                        .report(
                                LinkState.RUNNING,
                                "Waiting for a transaction here to release the table of "
                                        + Logged.of(command.sql(), command.schema())
                                                .summary(),
                                "",
                                null);
            }
        }
    }

    /** Given several tables, MariaDB drops those that exist, fails for the others, and logs the whole list as a success. */
    private boolean droppedTheRest(Command command, SQLException failure) {
        return failure.getErrorCode() == UNKNOWN_TABLE
                && target.pipe().server().mariaDb()
                && Logged.of(command.sql(), command.schema()).emptied().size() > 1;
    }

    /** The source's default schema need not exist here, unless the statement relies on it. */
    private void use(Command command) throws SQLException {
        if (!command.schema().isEmpty()) {
            try {
                connection().setCatalog(command.schema());
                return;
            } catch (SQLException failure) {
                if (failure.getErrorCode() != UNKNOWN_SCHEMA || needsSchema(command)) {
                    throw failure;
                }
            }
        } else if (needsSchema(command)) {
            throw new SQLException("No database selected", "3D000", NO_SCHEMA);
        }
        // A session cannot leave a schema without entering another.
        connection().setCatalog(SiteSchema.NAME);
    }

    private static boolean needsSchema(Command command) {
        Logged inOurs = Logged.of(command.sql(), SiteSchema.NAME);
        return inOurs.kind() == Logged.Kind.PASSED
                || !inOurs.subject()
                        .equals(Logged.of(command.sql(), command.schema()).subject());
    }

    private Halt failed(
            Step step, List<Command> commands, int done, int at, long stamp, String outcome, SQLException failure)
            throws SQLException, Stop {
        if (Failures.isOutage(failure) || Failures.isContention(failure)) {
            throw failure;
        }

        Command command = commands.get(at);
        var halt = new Halt(
                step.gtid(),
                (done == 0 ? "" : "the first " + done + " statements of its replacement have run, and stand, but ")
                        + Logged.of(command.sql(), command.schema()).summary(),
                failure);
        return withdraw(halt, stamp, outcome);
    }

    /** Withdraws the intent, so that what the operator orders next starts from its own first statement. */
    private Halt withdraw(Halt halt, long stamp, String outcome) throws SQLException, Stop {
        target.row().rollBack();
        bookmark.begin(bookmark.passed().intending(null), 0);
        closeStamp(stamp, outcome);
        Order order = target.row().row().order();
        if (!order.gtid().isEmpty()) {
            target.row()
                    .queueReport(LinkState.STOPPED, halt.reason(), halt.gtid().toString(), order);
            Checkpoint.Intent intent = bookmark.passed().intent();
            if (intent != null && (intent.done() > 0 || outcome.equals("ok"))) {
                target.row().recordPartial(order, halt.reason());
            }
        }
        bookmark.commit();
        return halt;
    }

    private void closeStamp(long stamp, String outcome) throws SQLException {
        if (stamp != 0) {
            stamps.close(connection(), stamp, outcome);
        }
    }

    private Connection connection() {
        return target.pipe().connection();
    }
}
