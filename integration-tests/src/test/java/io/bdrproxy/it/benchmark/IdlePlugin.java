package io.bdrproxy.it.benchmark;

import io.bdrproxy.plugin.LinkPlugin;

/** Hears everything, and does nothing. */
public final class IdlePlugin implements LinkPlugin {
    @Override
    public String name() {
        return "idle";
    }
}
