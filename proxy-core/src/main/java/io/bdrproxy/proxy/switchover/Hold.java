package io.bdrproxy.proxy.switchover;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bdrproxy.cluster.topology.Access;
import io.bdrproxy.cluster.topology.Snapshot;
import io.bdrproxy.proxy.leg.ClientError;
import io.bdrproxy.proxy.leg.CloseCause;
import io.bdrproxy.proxy.leg.Legs;
import java.time.Duration;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** A client's wait for a master, and what the client is told if the wait ends without one. */
final class Hold {
    private final Legs legs;
    private final Duration limit;
    private final Runnable onDeadline;
    private @Nullable Future<?> deadline;

    Hold(Legs legs, Duration limit, Runnable onDeadline) {
        this.onDeadline = onDeadline;
        this.legs = legs;
        this.limit = limit;
    }

    boolean isOn() {
        return deadline != null;
    }

    /** A wait that is already on keeps its deadline. */
    void start() {
        if (deadline == null) {
            deadline = legs.schedule(limit, () -> {
                deadline = null;
                onDeadline.run();
            });
        }
    }

    void stop() {
        if (deadline != null) {
            deadline.cancel(false);
            deadline = null;
        }
    }

    /** Fails the waiting command, and ends the session. */
    void giveUp(Snapshot now) {
        String reason = now.access() == Access.OPEN ? "the database does not answer" : now.reason();
        legs.client().continueAt(1);
        legs.fail(
                ClientError.BACKEND_UNAVAILABLE.saying("bdr-proxy has had no master to use for " + limit.toMillis()
                        + " ms, and has not sent this command: " + reason),
                CloseCause.BACKEND_UNREACHABLE);
    }

    /** Answers the waiting command of a session that is about to be closed. */
    void refuse(String whyNotMoved) {
        String message = "bdr-proxy closed this session because the master has changed, and has not sent this command";
        legs.client().continueAt(1);
        legs.client()
                .send(ClientError.BACKEND_UNAVAILABLE
                        .saying(whyNotMoved.isEmpty() ? message : message + ": " + whyNotMoved)
                        .encode(UTF_8));
    }
}
