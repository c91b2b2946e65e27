package io.bdrproxy.it.benchmark;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;

/** Loaded into the proxy's JVM, where it writes to a file how many bytes every other thread has ever allocated. */
public final class AllocationAgent {
    private AllocationAgent() {}

    public static void agentmain(String file) throws IOException {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long others = threads.getTotalThreadAllocatedBytes() - threads.getCurrentThreadAllocatedBytes();
        Files.writeString(Path.of(file), Long.toString(others));
    }
}
