package io.bdrproxy.it.scale;

/** What must not grow in a long run, with the rise that noise alone can give. */
enum Gauge {
    HEAP("Heap after collection, kB", 256),
    /** The allocator takes and returns whole chunks. */
    DIRECT("Direct memory, kB", 2048),
    RESIDENT("Resident memory, kB", 12 * 1024),
    THREADS("Threads", 2),
    DESCRIPTORS("Descriptors", 2),
    SCRATCH("Scratch files, kB", 256),
    OTHER_ROWS("Rows of _bdr, history apart", 2),
    /** InnoDB grows a file by 4 MB at a time. */
    FILES("Files of _bdr, kB", 4096);

    final String title;
    final long noise;

    Gauge(String title, long noise) {
        this.title = title;
        this.noise = noise;
    }
}
