package io.bdrproxy.replicator.conflict;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.fold.Version;
import io.bdrproxy.replicator.table.RowKey;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The versions of the rows that a link writes, as it leaves them in {@code _bdr.link_version}. The binlog keeps each
 * list for the site's readers; the table holds only the last. A list is a run of tagged items, in which a site and a
 * clock hold for the keys after them.
 */
public final class VersionList implements VersionSink {
    private static final byte SITE = 0;
    private static final byte CLOCK = 1;
    private static final byte KEY = 2;
    private static final byte INSERTED_KEY = 3;
    private static final int LARGEST_ENTRY = 128;

    private ByteBuffer bytes = ByteBuffer.allocate(1024);
    private @Nullable Version last;

    @Override
    public void accept(RowKey key, Version version, boolean inserts) {
        if (bytes.remaining() < LARGEST_ENTRY) {
            bytes = ByteBuffer.allocate(bytes.capacity() * 2).put(bytes.flip());
        }
        if (last == null || !last.site().equals(version.site())) {
            byte[] name = version.site().getBytes(US_ASCII);
            bytes.put(SITE).put((byte) name.length).put(name);
        }
        if (last == null || last.clock() != version.clock()) {
            bytes.put(CLOCK).putLong(version.clock());
        }
        last = version;
        bytes.put(inserts ? INSERTED_KEY : KEY).putLong(key.high()).putLong(key.low());
    }

    public int size() {
        return bytes.position();
    }

    /** Hands the list over, and starts the next. */
    public byte[] take() {
        byte[] list = Arrays.copyOf(bytes.array(), bytes.position());
        bytes.clear();
        last = null;
        return list;
    }

    static void read(byte[] list, VersionSink sink) throws SQLException, Stop {
        ByteBuffer items = ByteBuffer.wrap(list);
        var version = new Version(0, "");
        while (items.hasRemaining()) {
            byte tag = items.get();
            switch (tag) {
                case SITE -> {
                    byte[] name = new byte[items.get()];
                    items.get(name);
                    version = new Version(version.clock(), new String(name, US_ASCII));
                }
                case CLOCK -> version = new Version(items.getLong(), version.site());
                case KEY, INSERTED_KEY ->
                    sink.accept(new RowKey(items.getLong(), items.getLong()), version, tag == INSERTED_KEY);
                default -> throw new IllegalArgumentException("_bdr.link_version holds the unknown tag " + tag);
            }
        }
    }
}
