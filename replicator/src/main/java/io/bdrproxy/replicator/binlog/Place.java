package io.bdrproxy.replicator.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;

/** Follows how far in the server's files the events have got. */
final class Place {
    private static final int ARTIFICIAL = 0x20;
    private static final int POSITION_FIELD = 2;

    private Offset offset = new Offset(0, 0);
    private String file = "";

    Offset offset() {
        return offset;
    }

    /** Takes note of an event, and reads it if it says nothing but a place. Returns whether it began a file. */
    boolean pass(EventInput event) throws IOException {
        switch (event.type()) {
            case ROTATE -> {
                ByteBuffer body = Bytes.wrap(event.rest());
                long position = body.getLong();
                String next = Bytes.text(body, body.remaining());
                // The server announces a file twice: at the end of the last, and as it opens this one.
                if (!next.equals(file)) {
                    file = next;
                    offset = Offset.of(file, position);
                    return true;
                }
            }
            case HEARTBEAT -> {
                // Past 4 GB MariaDB leaves the header's field empty, and puts a longer one before the name.
                long position = event.end() == 0 ? event.unsigned(8) : Integer.toUnsignedLong(event.end());
                reach(new String(event.rest(), UTF_8), position);
            }
            case HEARTBEAT_V2 -> {
                String name = file;
                long position = 0;
                while (event.left() > 0) {
                    long field = event.packed();
                    int length = field == 0 ? 0 : Math.toIntExact(event.packed());
                    if (field == POSITION_FIELD) {
                        position = event.packed();
                    } else {
                        byte[] value = event.readNBytes(length);
                        name = field == 1 ? new String(value, UTF_8) : name;
                    }
                }
                event.finish();
                reach(name, position);
            }
            default -> {
                if (event.end() != 0 && (event.flags() & ARTIFICIAL) == 0) {
                    offset = offset.advancedTo(event.end());
                } else if (event.end() != 0) {
                    reach(file, Integer.toUnsignedLong(event.end()));
                }
            }
        }
        return false;
    }

    private void reach(String name, long position) {
        if (name.equals(file) && position > offset.position()) {
            offset = new Offset(offset.file(), position);
        }
    }
}
