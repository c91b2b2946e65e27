package io.bdrproxy.replicator.value;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * A place in one of MySQL's binary documents. Offsets are followed, since a change in place leaves gaps. The connector's
 * walker does not tell signed from unsigned numbers, and damages negative times.
 */
final class JsonNode {
    static final int SMALL_OBJECT = 0;
    static final int LARGE_OBJECT = 1;
    static final int SMALL_ARRAY = 2;
    static final int LARGE_ARRAY = 3;
    static final int LITERAL = 4;
    static final int INT16 = 5;
    static final int UINT16 = 6;
    static final int INT32 = 7;
    static final int UINT32 = 8;
    static final int INT64 = 9;
    static final int UINT64 = 10;
    static final int DOUBLE = 11;
    static final int STRING = 12;
    static final int OPAQUE = 15;

    /** The most containers that a server puts around a value. */
    static final int DEEPEST = 100;

    /** Keys are stored with the shortest first. */
    static final Comparator<byte[]> KEY_ORDER =
            Comparator.<byte[]>comparingInt(key -> key.length).thenComparing(Arrays::compareUnsigned);

    /** In the order of their codes. */
    static final List<String> LITERALS = List.of("null", "true", "false");

    private final byte[] document;
    private final int type;
    private final int start;
    private final int depth;

    private JsonNode(byte[] document, int type, int start, int depth) {
        Cursor.require(depth <= DEEPEST, "a JSON document has too many levels");
        this.document = document;
        this.type = type;
        this.start = start;
        this.depth = depth;
    }

    /** No bytes at all, as a NOT NULL column gets for want of a default, read as null. */
    static JsonNode root(byte[] document) {
        return document.length == 0
                ? new JsonNode(new byte[1], LITERAL, 0, 0)
                : new JsonNode(document, document[0] & 0xFF, 1, 0);
    }

    /** Whether a value stands in its container's list, in place of an offset. */
    static boolean isInline(int type, int offsetWidth) {
        return type >= LITERAL && type <= (offsetWidth == 2 ? UINT16 : UINT32);
    }

    int documentLength() {
        return document.length;
    }

    int type() {
        return type;
    }

    boolean isContainer() {
        return type <= LARGE_ARRAY;
    }

    boolean isObject() {
        return type <= LARGE_OBJECT;
    }

    int count() {
        int count = number(start, width());
        Cursor.require(count >= 0, "a JSON document is shorter than it says");
        return count;
    }

    byte[] key(int index) {
        int entry = start + 2 * width() + index * (width() + 2);
        return at(start + number(entry, width())).take(number(entry + width(), 2));
    }

    JsonNode child(int index) {
        int entry = start + 2 * width() + (isObject() ? count() * (width() + 2) : 0) + index * (width() + 1);
        int childType = document[entry] & 0xFF;
        return new JsonNode(
                document,
                childType,
                isInline(childType, width()) ? entry + 1 : start + number(entry + 1, width()),
                depth + 1);
    }

    String literal() {
        return LITERALS.get(document[start]);
    }

    boolean isUnsigned() {
        return type % 2 == 0;
    }

    long integer() {
        int width = 2 << ((type - INT16) / 2);
        int unused = isUnsigned() ? 0 : Long.SIZE - 8 * width;
        return at(start).littleEndian(width) << unused >> unused;
    }

    double real() {
        return Double.longBitsToDouble(at(start).littleEndian(8));
    }

    /** The SQL type of an opaque value. */
    int typeCode() {
        return document[start] & 0xFF;
    }

    /** The bytes of a string or an opaque value. */
    byte[] content() {
        Cursor in = at(type == OPAQUE ? start + 1 : start);
        int length = 0;
        for (int shift = 0, next = 0x80; next >= 0x80; shift += 7) {
            next = in.next();
            length |= (next & 0x7F) << shift;
        }
        return in.take(length);
    }

    private int width() {
        return type % 2 == 0 ? 2 : 4;
    }

    private int number(int position, int width) {
        return (int) at(position).littleEndian(width);
    }

    private Cursor at(int position) {
        return new Cursor(document, position, document.length);
    }
}
