package io.bdrproxy.it.benchmark;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.admin.sandbox.ServerOptions;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.ReplicatedPair;
import java.sql.SQLException;

/** Starts the servers that a measure needs, and stops the others, so that they take no CPU from it. */
final class Benches implements AutoCloseable {
    private final ServerKind kind;
    private final Plan plan;
    private Bench proxy;
    private LinkBench links;
    private String versions = "";

    Benches(ServerKind kind, Plan plan) {
        this.kind = kind;
        this.plan = plan;
    }

    Bench proxy() throws Exception {
        if (proxy == null) {
            close();
            proxy = Bench.start(kind, plan);
            versions = proxy.versions();
        }
        return proxy;
    }

    LinkBench links(int sites) throws Exception {
        if (links == null || links.mesh.sites().size() != sites) {
            close();
            links = new LinkBench(kind, sites, plan);
            versions = versions.isEmpty() ? links.version() : versions;
        }
        return links;
    }

    /** Two linked sites with nothing beside them, for the caller to close. */
    Mesh sites() throws SQLException {
        close();
        Mesh mesh = Mesh.of(kind, 2, "--innodb-buffer-pool-size=1G").start();
        versions = versions.isEmpty() ? kind + " " + mesh.east().direct().value("SELECT VERSION()") : versions;
        return mesh;
    }

    /** The same for one server. */
    Database server() throws SQLException {
        close();
        return Database.start(kind, ServerOptions.DEFAULT);
    }

    /** The same for a site with Consul. */
    Bench elected() throws Exception {
        close();
        Bench bench = Bench.elected(kind, plan);
        versions = bench.versions();
        return bench;
    }

    /** The same for a master and its replica. */
    ReplicatedPair pair() throws SQLException {
        close();
        return ReplicatedPair.own(kind, ServerOptions.DEFAULT, ServerOptions.DEFAULT);
    }

    Plan plan() {
        return plan;
    }

    String versions() {
        return versions;
    }

    @Override
    public void close() throws SQLException {
        if (proxy != null) {
            proxy.close();
        }
        if (links != null) {
            links.close();
        }
        proxy = null;
        links = null;
    }
}
