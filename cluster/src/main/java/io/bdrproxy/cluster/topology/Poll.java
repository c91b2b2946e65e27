package io.bdrproxy.cluster.topology;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A question that is asked again and again, one at a time, and never waited for. One thread uses it. */
final class Poll<T> {
    private final Runnable wake;
    private @Nullable CompletableFuture<T> pending;
    private long askedAt = Long.MIN_VALUE;

    /** @param wake called, from any thread, when a reply is there to be taken */
    Poll(Runnable wake) {
        this.wake = wake;
    }

    /** When it was last asked. */
    long askedAt() {
        return askedAt;
    }

    /** Asks if the gap has passed since the last time, and returns when to call again. */
    long askEvery(long gap, long now, Supplier<CompletableFuture<T>> question) {
        if (pending == null && now >= askedAt + gap) {
            askedAt = now;
            pending = question.get();
            var unused = pending.whenComplete((reply, failure) -> wake.run());
        }
        return pending == null ? askedAt + gap : Tenure.NEVER;
    }

    /** The reply, once. */
    @Nullable
    T take() {
        CompletableFuture<T> reply = pending;
        if (reply == null || !reply.isDone()) {
            return null;
        }
        pending = null;
        return reply.join();
    }

    /** Runs the action on a thread of its own, once no question is under way. */
    void afterwards(Runnable action) {
        CompletableFuture<?> last = pending == null ? CompletableFuture.completedFuture(null) : pending;
        var unused = last.whenCompleteAsync((reply, failure) -> action.run(), Thread::startVirtualThread);
    }
}
