package io.bdrproxy.it.election;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.ProxyConfiguration;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Consumer;

/** A master and the replica that protects it, with their agents and Consul, for the benchmark. */
public final class ElectedPair implements AutoCloseable {
    private final ElectedSite site;

    /** @param change is applied to the proxy's settings */
    public ElectedPair(ServerKind kind, Consumer<ProxyConfiguration> change) throws Exception {
        site = new ElectedSite(kind, 2);
        try {
            site.document("master_weight: 20", "master_weight: 10");
            site.startAgents(true);
            site.startProxy(change);
            site.awaitMaster("e1");
            site.createTable();
            site.awaitProtected(1);
        } catch (Exception | AssertionError failure) {
            // Closing prints the agents' logs.
            site.close();
            throw failure;
        }
    }

    public Database master() {
        return site.servers.get("e1");
    }

    public Proxy proxy() {
        return site.proxy;
    }

    @Override
    public void close() {
        try {
            site.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
