package io.bdrproxy.proxy.session;

import io.bdrproxy.proxy.guard.GuardServices;
import io.bdrproxy.proxy.leg.MemoryBudget;
import io.bdrproxy.proxy.login.LoginRules;
import java.time.Duration;

/** What every session is given. */
public record SessionRules(
        Dialer dialer,
        LoginRules login,
        GuardServices guard,
        MemoryBudget memory,
        int maxConnections,
        Duration loginTimeout) {}
