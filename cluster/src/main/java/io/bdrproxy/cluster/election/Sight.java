package io.bdrproxy.cluster.election;

import java.net.InetSocketAddress;

/** What one look at a server found. */
public sealed interface Sight {
    /** When the look began, by the monotonic clock, in nanoseconds. */
    long askedAt();

    /**
     * The server did not answer.
     *
     * @param refused whether its host said that nothing listens there
     */
    record Unseen(long askedAt, String cause, boolean refused) implements Sight {}

    /**
     * The server answered. Its positions were read after its states.
     *
     * @param origin what stands for it in GTIDs
     * @param durable whether a crash loses nothing that it has committed
     * @param proxies how many processes still use it as their master; negative if they were not counted
     * @param defect why its settings rule it out of the election, or the empty string
     */
    record Seen(
            long askedAt,
            InetSocketAddress socket,
            String origin,
            boolean writable,
            boolean durable,
            History executed,
            Replication replication,
            SemiSync semiSync,
            int proxies,
            String defect)
            implements Sight {
        /** What it has applied, and what waits in its relay log. */
        public History held() {
            return executed.plus(replication.received());
        }

        public Seen withDefect(String why) {
            return new Seen(askedAt, socket, origin, writable, durable, executed, replication, semiSync, proxies, why);
        }

        public boolean drained() {
            return executed.holds(replication.received());
        }

        /** Whether it can neither take a write nor acknowledge one of another server's. */
        public boolean quiet() {
            return !writable && replication.reading() == Replication.Reading.STOPPED;
        }
    }
}
