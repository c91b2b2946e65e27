package io.bdrproxy.proxy.leg;

import io.bdrproxy.cluster.topology.Oversight;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

/**
 * At a site with agents, keeps one backend leg's replies from the client until they are confirmed. A server tells a
 * client OK when its wait for a replica is cut short, so a reply is doubted if it comes after a silence. Prompt ones
 * cost two readings of the clock.
 */
public final class Withholding {
    /** Longer than a replica takes to acknowledge, and shorter than any driver's query timeout. */
    private static final long SILENCE = Duration.ofMillis(50).toNanos();

    private final Legs legs;
    private final Leg leg;
    private final Oversight oversight;
    private final Runnable onConfirmed;
    private boolean watching;
    private long quietSince;
    private boolean heard;
    private int doubts;

    Withholding(Legs legs, Leg leg, Oversight oversight, Runnable onConfirmed) {
        this.legs = legs;
        this.leg = leg;
        this.oversight = oversight;
        this.onConfirmed = onConfirmed;
    }

    /** The server has accepted a login. Goes on if that account may stay, and watches over the replies from then on. */
    public void admit(String user, Runnable admitted, Consumer<String> refused) {
        whenAnswered(oversight.admit(user), refusal -> {
            if (refusal.isEmpty()) {
                watching = !oversight.isOver();
                quietSince = System.nanoTime();
                heard = true;
                admitted.run();
            } else {
                refused.accept(refusal);
            }
        });
    }

    /** From here on the leg carries only the proxy's own queries. */
    public void stop() {
        watching = false;
    }

    boolean isOn() {
        return watching && doubts > 0;
    }

    void sent() {
        if (heard) {
            heard = false;
            quietSince = System.nanoTime();
        }
    }

    void received() {
        if (!watching) {
            return;
        }
        long now = System.nanoTime();
        if (now - quietSince >= SILENCE || oversight.doubtsEveryReply()) {
            doubts++;
            whenAnswered(oversight.confirm(), this::settle);
        }
        quietSince = now;
        heard = true;
    }

    private void settle(String doubt) {
        doubts--;
        if (!doubt.isEmpty()) {
            // No packet is sent, since a reply may be half told. A lost connection says that the outcome is unknown.
            legs.end(CloseCause.UNCONFIRMED, doubt);
        } else if (doubts == 0) {
            onConfirmed.run();
        }
    }

    /** The answer counts only while the session still has this leg. */
    private void whenAnswered(CompletionStage<String> answer, Consumer<String> step) {
        answer.thenAccept(text -> legs.execute(() -> {
            if (!legs.ended() && legs.hasBackend(leg)) {
                step.accept(text);
            }
        }));
    }
}
