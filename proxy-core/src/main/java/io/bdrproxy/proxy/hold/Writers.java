package io.bdrproxy.proxy.hold;

import io.bdrproxy.cluster.coordinate.Hold;
import io.bdrproxy.cluster.coordinate.HoldWatch;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * All of one proxy's sessions, as a hold concerns them. A fence needs the table to itself, so each round first lets the
 * transactions that had begun finish, while new ones wait. Then it closes, and answers that the fence may go up.
 */
public final class Writers implements HoldWatch.Writers {
    /**
     * A transaction that has read a held table would block the DDL if it went on to write. So such reads wait too, as on
     * one server, but only for as long as a hold on small tables can take.
     */
    private static final Duration READS_WAIT = Duration.ofSeconds(1);
    /** One that has only named the table may not be using it. */
    private static final Duration READERS_AWAITED = Duration.ofMillis(500);

    /** @param since when the round began */
    record State(Hold hold, Names names, long since) {}

    private final ReentrantLock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();
    private final Set<Turn> readers = new HashSet<>();
    private final Set<Turn> writers = new HashSet<>();
    private final Map<Turn, Names.Use> waiting = new HashMap<>();
    private volatile @Nullable State state;
    private boolean closed;

    /** Null in quiet times, which is all that the common path asks. */
    @Nullable
    State state() {
        return state;
    }

    @Override
    public boolean obey(@Nullable Hold hold) {
        lock.lock();
        try {
            State old = state;
            boolean same = old != null && hold != null && old.hold().token().equals(hold.token());
            if (!same) {
                readers.clear();
                writers.clear();
            }
            State next =
                    hold == null ? null : same && old != null ? after(old, hold) : begin(hold, new Names(hold.held()));
            state = next;
            if (old == null || next == null || old.since() != next.since()) {
                changed.signalAll();
            }
            return next == null || !next.hold().step().holdsWriters() || close(next);
        } finally {
            lock.unlock();
        }
    }

    private State after(State old, Hold hold) {
        if (old.hold().round() == hold.round()) {
            return new State(hold, old.names(), old.since());
        }
        if (hold.step() == Hold.Step.HOLDING) {
            // One of them may have the lock that kept the last round from fencing.
            waiting.forEach((turn, use) -> (use == Names.Use.WRITE ? writers : readers).add(turn));
        }
        return begin(hold, old.names());
    }

    private State begin(Hold hold, Names names) {
        closed = false;
        return new State(hold, names, System.nanoTime());
    }

    private boolean close(State now) {
        closed |= now.hold().step() != Hold.Step.HOLDING
                || (writers.isEmpty() && (readers.isEmpty() || isOlder(now, READERS_AWAITED)));
        return closed;
    }

    private static boolean isOlder(State state, Duration age) {
        return System.nanoTime() - state.since() > age.toNanos();
    }

    /** Whether the statement may go now. If it may, its session counts until it {@linkplain #leave leaves}. */
    boolean admit(Turn turn, Signature statement) {
        lock.lock();
        try {
            State now = state;
            Names.Use use = now == null ? Names.Use.NONE : turn.use(now, statement);
            if (now == null || use == Names.Use.NONE) {
                return true;
            }
            boolean finishing = !closed && (writers.contains(turn) || turn.beganBefore(now));
            boolean reads = use == Names.Use.READ && (readers.contains(turn) || isOlder(now, READS_WAIT));
            if (now.hold().step().holdsWriters() && !finishing && !reads) {
                waiting.computeIfPresent(turn, (same, before) -> use);
                return false;
            }
            if (turn.enter()) {
                (use == Names.Use.WRITE ? writers : readers).add(turn);
            }
            return true;
        } finally {
            lock.unlock();
        }
    }

    /** The same, but waits a while for it. The session counts as waiting until {@link #stopWaiting}. */
    boolean admitWithin(Turn turn, Signature statement, Duration patience) {
        lock.lock();
        try {
            if (turn.enter()) {
                waiting.putIfAbsent(turn, Names.Use.WRITE);
            }
            for (long left = patience.toNanos(); !admit(turn, statement); left = changed.awaitNanos(left)) {
                if (left <= 0) {
                    return false;
                }
            }
            return true;
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return true;
        } finally {
            lock.unlock();
        }
    }

    void stopWaiting(Turn turn) {
        locked(() -> waiting.remove(turn) != null);
    }

    boolean hasRead(Turn turn) {
        return locked(() -> readers.contains(turn));
    }

    /** Its transaction, or the session, has ended. */
    void leave(Turn turn) {
        locked(() -> {
            waiting.remove(turn);
            readers.remove(turn);
            return writers.remove(turn);
        });
    }

    private boolean locked(BooleanSupplier step) {
        lock.lock();
        try {
            return step.getAsBoolean();
        } finally {
            lock.unlock();
        }
    }
}
