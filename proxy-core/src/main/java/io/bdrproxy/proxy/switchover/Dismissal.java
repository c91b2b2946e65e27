package io.bdrproxy.proxy.switchover;

import io.bdrproxy.proxy.dial.Arrival;
import io.bdrproxy.proxy.dial.Dialer;
import io.bdrproxy.proxy.leg.CloseCause;
import io.bdrproxy.proxy.leg.Legs;
import io.bdrproxy.proxy.login.AbandonedLogin;
import io.netty.buffer.Unpooled;

/** Tells a server that has failed from one that closed a single session on purpose, by KILL or a timeout. */
final class Dismissal {
    private Dismissal() {}

    /** A server that still greets meant it: the client gets its last words, and the session ends. */
    static void check(Dialer dialer, Legs legs, long generation, byte[] farewell, Runnable otherwise) {
        dialer.dialOnce(legs, arrival -> {
            if (arrival instanceof Arrival.Greeted greeted) {
                AbandonedLogin.beforeResponse(legs, greeted.greeting());
                if (greeted.generation() == generation) {
                    legs.client().pass(Unpooled.wrappedBuffer(farewell));
                    legs.end(CloseCause.BACKEND_CLOSED);
                    return;
                }
            }
            otherwise.run();
        });
    }
}
