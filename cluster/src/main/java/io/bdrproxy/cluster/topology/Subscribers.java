package io.bdrproxy.cluster.topology;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Those who follow a topology. */
final class Subscribers {
    private static final Logger LOG = LoggerFactory.getLogger(Subscribers.class);

    private final List<Topology.Subscriber> all = new CopyOnWriteArrayList<>();

    void add(Topology.Subscriber subscriber) {
        all.add(subscriber);
    }

    /** Completes {@code told} once each has done its part, and then runs the step. */
    void tell(Snapshot snapshot, CompletableFuture<Object> told, Runnable then) {
        var unused = CompletableFuture.allOf(all.stream()
                        .map(subscriber -> tell(subscriber, snapshot))
                        .toArray(CompletableFuture<?>[]::new))
                .whenComplete((done, failure) -> {
                    told.complete(snapshot);
                    then.run();
                });
    }

    /** One subscriber's fault must not keep the news from the others. */
    private static CompletableFuture<?> tell(Topology.Subscriber subscriber, Snapshot snapshot) {
        try {
            return subscriber.changed(snapshot).toCompletableFuture();
        } catch (RuntimeException fault) {
            LOG.error("Acting on a change of the backend failed", fault);
            return CompletableFuture.failedFuture(fault);
        }
    }
}
