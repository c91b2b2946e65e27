package io.bdrproxy.admin.cli;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * Keeps the heap in proportion to what is in use. JDK 25's serial collector leaves the old generation's garbage until the
 * heap can grow no more, and that is at half the memory of a machine which the database may share.
 */
final class HeapSweeper {
    private static final Duration POLL = Duration.ofMillis(250);
    private static final String SERIAL = "MarkSweepCompact";
    private static final int GROWTH = 3;
    private static final long LEAST_ROOM = 48 << 20;

    private HeapSweeper() {}

    static void start() {
        Thread.ofPlatform().name("heap-sweeper").daemon().start(HeapSweeper::run);
    }

    private static void run() {
        // The first heap is mostly the young generation, whose garbage costs nothing.
        long room = Math.max(LEAST_ROOM, Runtime.getRuntime().totalMemory());
        long limit = room + LEAST_ROOM;
        while (true) {
            LockSupport.parkNanos(POLL.toNanos());
            if (used() > limit) {
                if (!isSerial()) {
                    return;
                }
                System.gc();
                limit = room + GROWTH * used();
            }
        }
    }

    private static long used() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    /** The others size the heap by themselves. */
    private static boolean isSerial() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream()
                .anyMatch(collector -> collector.getName().equals(SERIAL));
    }
}
