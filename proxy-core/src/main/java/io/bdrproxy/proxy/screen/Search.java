package io.bdrproxy.proxy.screen;

import io.netty.buffer.ByteBuf;

/** Looks for several bytes in one pass, eight at a time. */
final class Search {
    private static final long ONES = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;

    private Search() {}

    /** The index of the first byte that is one of these ASCII characters, or -1. */
    static int first(ByteBuf bytes, int from, int to, int one, int another, int third) {
        int index = from;
        for (; index <= to - Long.BYTES; index += Long.BYTES) {
            long word = bytes.getLongLE(index);
            long found = (matches(word, one) | matches(word, another) | matches(word, third)) & ~word & HIGH_BITS;
            if (found != 0) {
                return index + Long.numberOfTrailingZeros(found) / Byte.SIZE;
            }
        }
        for (; index < to; index++) {
            int current = bytes.getByte(index);
            if (current == one || current == another || current == third) {
                return index;
            }
        }
        return -1;
    }

    /** Among ASCII bytes, the lowest whose high bit comes out set is the first match. */
    private static long matches(long word, int wanted) {
        return (word ^ wanted * ONES) - ONES;
    }
}
