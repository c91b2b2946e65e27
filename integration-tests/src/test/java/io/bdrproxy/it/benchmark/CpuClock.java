package io.bdrproxy.it.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * The user and system time of all a process's threads, compilers and collectors included. It is read thread by thread,
 * in nanoseconds, since the process's own total counts in steps of 10 ms.
 */
final class CpuClock {
    static final String COMPILERS = "CompilerThre";

    private final long pid;
    private final String name;

    /** A thread that has ended keeps its last reading. */
    private final Map<Path, Long> threads = new HashMap<>();

    /** Process 0 stands for none. */
    CpuClock(long pid) {
        this(pid, "");
    }

    /** Only the threads whose name holds this text. */
    CpuClock(long pid, String name) {
        this.pid = pid;
        this.name = name;
    }

    long nanos() throws IOException {
        if (pid != 0) {
            try (var directories = Files.newDirectoryStream(Path.of("/proc/" + pid + "/task"))) {
                for (Path thread : directories) {
                    read(thread);
                }
            }
        }
        return threads.values().stream().mapToLong(Long::longValue).sum();
    }

    private void read(Path thread) throws IOException {
        try {
            if (name.isEmpty() || Files.readString(thread.resolve("comm")).contains(name)) {
                String line = Files.readString(thread.resolve("schedstat"));
                threads.put(thread, Long.parseLong(line.substring(0, line.indexOf(' '))));
            }
        } catch (IOException e) {
            if (Files.exists(thread)) {
                throw e;
            }
        }
    }
}
