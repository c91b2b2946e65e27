package io.bdrproxy.cluster.topology;

import io.bdrproxy.cluster.service.Address;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** A literal IP address, which never moves. */
final class FixedTopology implements TopologySource {
    private final BackendStatus status;

    FixedTopology(Address configured, InetSocketAddress server) {
        var snapshot = new Snapshot(1, server, Access.OPEN, "backend.address is an IP address, which never moves.");
        this.status =
                new BackendStatus(configured, snapshot, BackendStatus.Lookups.NONE, BackendStatus.Switchovers.NONE);
    }

    @Override
    public Snapshot current() {
        return status.snapshot();
    }

    @Override
    public BackendStatus status() {
        return status;
    }

    @Override
    public CompletionStage<Snapshot> readOnlySeen() {
        return CompletableFuture.completedStage(current());
    }

    @Override
    public boolean canMove() {
        return false;
    }

    @Override
    public void subscribe(Subscriber subscriber) {}

    @Override
    public void serverFailed() {}

    @Override
    public void sessionMoved() {}

    @Override
    public void sessionClosed() {}

    @Override
    public void start() {}

    @Override
    public void close() {}
}
