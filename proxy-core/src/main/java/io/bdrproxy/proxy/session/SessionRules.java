package io.bdrproxy.proxy.session;

import io.bdrproxy.cluster.drain.DrainWatch;
import io.bdrproxy.proxy.dial.Dialer;
import io.bdrproxy.proxy.guard.GuardServices;
import io.bdrproxy.proxy.leg.MemoryBudget;
import io.bdrproxy.proxy.login.LoginRules;
import io.bdrproxy.proxy.switchover.Switchovers;
import java.time.Duration;

/** What every session is given. */
public record SessionRules(
        Dialer dialer,
        Switchovers switchovers,
        LoginRules login,
        GuardServices guard,
        DrainWatch drain,
        MemoryBudget memory,
        ConnectionLimit connections,
        Duration loginTimeout) {}
