package io.bdrproxy.replicator.conflict;

import static java.util.Objects.requireNonNull;

import io.bdrproxy.replicator.ScratchFile;
import io.bdrproxy.replicator.fold.Version;
import io.bdrproxy.replicator.table.RowKey;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The latest write to each row, in hash tables that move from the heap to mapped scratch files as they grow. It is not
 * for several threads at once.
 */
public final class VersionMap implements AutoCloseable {
    /** One buffer holds at most 2 GB, and a shard is rebuilt while a link waits. */
    private static final int SHARD_BITS = 6;

    private static final int FIRST_SLOTS = 16;
    private static final int HEAP_BYTES = 64 * 1024;
    private static final int LOW = 8;
    private static final int CLOCK = 16;
    private static final int INSERTED = 24;
    private static final int SITE = 32;
    private static final int SLOT_BYTES = 36;

    private final Path scratch;
    private final @Nullable Shard[] shards = new Shard[1 << SHARD_BITS];
    private final List<String> sites = new ArrayList<>();
    private Predicate<Version> forgettable = version -> false;

    public VersionMap(Path scratch) {
        this.scratch = scratch;
    }

    public @Nullable Latest get(RowKey key) {
        Shard shard = shards[shardOf(key)];
        return shard == null ? null : shard.read(shard.find(key.high(), key.low()));
    }

    /** Notes a write. The order of calls does not matter to which one stands. */
    public void put(RowKey key, Version version, boolean inserts) {
        int index = shardOf(key);
        Shard shard = shards[index];
        if (shard == null || shard.isFull()) {
            shard = shard == null ? new Shard(FIRST_SLOTS) : shard.rebuilt();
            shards[index] = shard;
        }
        int at = shard.find(key.high(), key.low());
        shard.write(at, key.high(), key.low(), Latest.merge(shard.read(at), version, inserts));
    }

    /** Such versions may be dropped from now on, whenever room is needed. */
    public void mayForget(Predicate<Version> test) {
        forgettable = test;
    }

    /** On the heap and in files. */
    public long bytes() {
        return Arrays.stream(shards)
                .mapToLong(shard -> shard == null ? 0 : shard.slots.capacity())
                .sum();
    }

    /** Forgets everything, and may be used again. */
    @Override
    public void close() {
        for (Shard shard : shards) {
            if (shard != null) {
                shard.release();
            }
        }
        Arrays.fill(shards, null);
    }

    private static int shardOf(RowKey key) {
        return (int) (key.high() >>> (Long.SIZE - SHARD_BITS));
    }

    /** Open addressing. No write has the clock 0, so that marks a free slot. */
    private final class Shard {
        private final int capacity;
        private final ByteBuffer slots;
        private final @Nullable FileChannel file;
        private int used;

        Shard(int capacity) {
            this.capacity = capacity;
            int bytes = Math.multiplyExact(capacity, SLOT_BYTES);
            if (bytes <= HEAP_BYTES) {
                file = null;
                slots = ByteBuffer.allocate(bytes);
                return;
            }
            try {
                file = ScratchFile.open(scratch);
                // Written out first, so that a full disk is an exception here and not a signal later.
                ByteBuffer zeros = ByteBuffer.allocate(HEAP_BYTES);
                while (file.position() < bytes) {
                    file.write(zeros.clear());
                }
                slots = file.map(FileChannel.MapMode.READ_WRITE, 0, bytes);
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }

        boolean isFull() {
            return used >= capacity / 4 * 3;
        }

        int find(long high, long low) {
            for (int slot = (int) low & (capacity - 1); ; slot = (slot + 1) & (capacity - 1)) {
                int at = slot * SLOT_BYTES;
                if (slots.getLong(at + CLOCK) == 0 || (slots.getLong(at) == high && slots.getLong(at + LOW) == low)) {
                    return at;
                }
            }
        }

        @Nullable
        Latest read(int at) {
            long clock = slots.getLong(at + CLOCK);
            return clock == 0
                    ? null
                    : new Latest(new Version(clock, sites.get(slots.getInt(at + SITE))), slots.getLong(at + INSERTED));
        }

        void write(int at, long high, long low, Latest latest) {
            if (slots.getLong(at + CLOCK) == 0) {
                used++;
            }
            String site = latest.version().site();
            if (!sites.contains(site)) {
                sites.add(site);
            }
            slots.putLong(at, high)
                    .putLong(at + LOW, low)
                    .putLong(at + CLOCK, latest.version().clock())
                    .putLong(at + INSERTED, latest.insertedAt())
                    .putInt(at + SITE, sites.indexOf(site));
        }

        Shard rebuilt() {
            int kept = (int) kept().count();
            var next = new Shard(Math.max(FIRST_SLOTS, Integer.highestOneBit(kept) * 4));
            kept().forEach(at -> {
                long high = slots.getLong(at);
                long low = slots.getLong(at + LOW);
                next.write(next.find(high, low), high, low, requireNonNull(read(at)));
            });
            release();
            return next;
        }

        private IntStream kept() {
            return IntStream.range(0, capacity).map(slot -> slot * SLOT_BYTES).filter(at -> {
                Latest latest = read(at);
                return latest != null && !forgettable.test(latest.version());
            });
        }

        /** A mapping lasts until it is collected, but the disk is free once the file is cut. */
        void release() {
            if (file != null) {
                try (FileChannel closing = file) {
                    closing.truncate(0);
                } catch (IOException failure) {
                    throw new UncheckedIOException(failure);
                }
            }
        }
    }
}
