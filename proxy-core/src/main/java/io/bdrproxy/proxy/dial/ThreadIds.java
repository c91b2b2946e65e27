package io.bdrproxy.proxy.dial;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * The thread ids that clients know from an earlier server. A KILL of one goes to that session's present thread, or to
 * nobody. No new backend leg may have such an id, so that no KILL is ambiguous.
 */
public final class ThreadIds {
    /** No thread has this id, so the server itself answers a KILL of it with "unknown thread id". */
    public static final long NOBODY = 0;

    private static final Duration REMEMBERED = Duration.ofMinutes(10);
    private static final int LAST_ENDED = 256;
    private static final int MOST_REMEMBERED = 100_000;

    /** Where one session is now. */
    public static final class Seat {
        private record Place(long generation, long threadId) {}

        private volatile Place place;

        public Seat(long generation, long threadId) {
            this.place = new Place(generation, threadId);
        }

        public void moveTo(long generation, long threadId) {
            place = new Place(generation, threadId);
        }

        public long generation() {
            return place.generation();
        }

        public long threadId() {
            return place.threadId();
        }
    }

    private final Map<Long, Seat> living = new ConcurrentHashMap<>();
    private final Cache<Long, Boolean> ended = Caffeine.newBuilder()
            .executor(Runnable::run)
            .expireAfterWrite(REMEMBERED)
            .maximumSize(MOST_REMEMBERED)
            .build();
    private final AtomicLongArray lastEnded = new AtomicLongArray(LAST_ENDED);
    private final AtomicInteger endings = new AtomicInteger();
    private volatile boolean used;

    /** The session is about to leave the thread with this id, or has lost it. */
    public void reserve(long id, Seat seat) {
        used = true;
        living.put(id, seat);
    }

    public void retire(long id) {
        ended.put(id, true);
        living.remove(id);
    }

    /** A session has ended in steady times. A driver's timer may yet send a KILL for it. */
    public void sessionEnded(long id) {
        lastEnded.set(Math.floorMod(endings.getAndIncrement(), LAST_ENDED), id);
    }

    /** The master may be about to change, so the ids of the sessions that ended last are retired too. */
    public void masterChanging() {
        for (int i = 0; i < LAST_ENDED; i++) {
            long id = lastEnded.getAndSet(i, NOBODY);
            if (id != NOBODY) {
                used = true;
                ended.put(id, true);
            }
        }
    }

    /** False until an id has been reserved. */
    public boolean inUse() {
        return used;
    }

    boolean isReserved(long id) {
        return used && (living.containsKey(id) || ended.getIfPresent(id) != null);
    }

    /** The thread that a KILL of this id must reach on that generation's server. */
    public long translate(long id, long generation) {
        Seat seat = living.get(id);
        if (seat == null) {
            return ended.getIfPresent(id) == null ? id : NOBODY;
        }
        Seat.Place place = seat.place;
        return place.generation() == generation ? place.threadId() : NOBODY;
    }
}
