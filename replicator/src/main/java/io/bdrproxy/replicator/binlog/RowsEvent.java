package io.bdrproxy.replicator.binlog;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.SequenceInputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One of the many types of event that hold rows.
 *
 * @param extended whether it has the second version's extra data
 */
record RowsEvent(Rows.Kind kind, boolean extended, boolean compressed) {

    private static final List<Rows.Kind> ORDER = List.of(Rows.Kind.INSERT, Rows.Kind.UPDATE, Rows.Kind.DELETE);

    /** Null if events of that code hold no rows. The connector has no names for MariaDB's compressed ones. */
    static @Nullable RowsEvent of(int code) {
        return switch (code) {
            case 23, 24, 25 -> new RowsEvent(ORDER.get(code - 23), false, false);
            case 30, 31, 32 -> new RowsEvent(ORDER.get(code - 30), true, false);
            case 39 -> new RowsEvent(Rows.Kind.PARTIAL_UPDATE, true, false);
            case 166, 167, 168 -> new RowsEvent(ORDER.get(code - 166), false, true);
            case 169, 170, 171 -> new RowsEvent(ORDER.get(code - 169), true, true);
            default -> null;
        };
    }

    void read(EventInput event, TableMaps tables, Recording recording) throws IOException {
        TableMap table = tables.find(event.unsigned(TableMaps.ID_BYTES));
        int flags = (int) event.unsigned(2);
        if (extended) {
            event.skipNBytes(event.unsigned(2) - 2);
        }
        if ((flags & Rows.ENDS_STATEMENT) != 0) {
            tables.endStatement();
        }
        if (table == null) {
            // An event of no table and no columns only ends a statement.
            if (event.packed() != 0) {
                recording.addUnknown("rows of a table that the log has not described");
            }
        } else if (recording.wants(table, event.seconds())) {
            if (compressed) {
                inflate(event, table, flags, recording);
            } else {
                recording.addRows(table, kind, flags, event, event.left());
            }
        }
    }

    /** The count of columns, and which of them the images have, come before the compressed part. */
    private void inflate(EventInput event, TableMap table, int flags, Recording recording) throws IOException {
        int columns = Math.toIntExact(event.packed());
        var plain = new ByteArrayOutputStream();
        plain.writeBytes(
                columns < 251
                        ? new byte[] {(byte) columns}
                        : new byte[] {(byte) 0xFC, (byte) columns, (byte) (columns >> 8)});
        plain.writeBytes(event.readNBytes(Math.ceilDiv(columns, Byte.SIZE) * (kind == Rows.Kind.UPDATE ? 2 : 1)));
        try (var images = new Inflated(event)) {
            var whole = new SequenceInputStream(new ByteArrayInputStream(plain.toByteArray()), images);
            recording.addRows(table, kind, flags, whole, plain.size() + images.length());
            images.requireEnd();
        }
    }
}
