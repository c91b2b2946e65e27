package io.bdrproxy.proxy.switchover;

import io.bdrproxy.proxy.leg.Legs;
import io.bdrproxy.proxy.leg.Phase;

/** Between two servers: a session waits its turn to log in. That may take long, so it says when a command waits too. */
record Queueing(Legs legs, Runnable onCommand) implements Phase {
    @Override
    public void clientReady() {
        if (legs.client().inbox().size() > 0) {
            onCommand.run();
        }
    }

    @Override
    public void backendReady() {
        throw new IllegalStateException("a session that waits its turn has no server");
    }

    @Override
    public void ended() {
        legs.closeBackend();
    }
}
