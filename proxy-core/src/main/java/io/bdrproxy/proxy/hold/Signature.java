package io.bdrproxy.proxy.hold;

import io.bdrproxy.policy.lex.Ascii;
import io.netty.buffer.ByteBuf;
import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The words of a statement, as a Bloom filter, which is enough to tell later whether it may name a table. It is filled
 * without allocating. A wrong yes only makes a statement wait.
 */
final class Signature {
    private static final int BITS = 512;
    private static final long PRIME = 0x100000001B3L;
    private static final long MIXER = 0x9E3779B97F4A7C15L;
    /** Stands for every character outside ASCII, whose bytes depend on the character set. */
    private static final long FOREIGN = hash("?");

    private static final long[] WRITES = Stream.of("insert", "update", "delete", "replace", "load", "lock")
            .mapToLong(Signature::hash)
            .toArray();
    private static final long EXECUTE = hash("execute");
    private static final long BEGIN = hash("begin");
    private static final long START = hash("start");
    private static final long LOCK = hash("lock");
    private static final long UNLOCK = hash("unlock");

    private final long[] bits = new long[BITS / Long.SIZE];
    private long firstWord;
    private boolean writes;
    private boolean anything;
    private @Nullable String schema;

    /** For a statement that cannot be seen. */
    void unknown() {
        firstWord = 0;
        anything = true;
    }

    /**
     * Reads all but the strings in single quotes.
     *
     * @param defaultSchema null if it is in doubt
     * @param escapes whether a backslash escapes in a string
     */
    void read(ByteBuf sql, int start, int end, @Nullable String defaultSchema, boolean escapes) {
        Arrays.fill(bits, 0);
        firstWord = 0;
        writes = false;
        anything = false;
        schema = defaultSchema;
        // The byte that ends the quotes or the comment in which we are, or 0.
        int closing = 0;
        for (int at = start; at < end; at++) {
            int current = sql.getByte(at);
            int next = at + 1 < end ? sql.getByte(at + 1) : 0;
            boolean mayName = closing == 0 || closing == '"' || closing == '`';
            if (current == '\\' && escapes && (closing == '\'' || closing == '"')) {
                at++;
            } else if (closing != 0 && current == closing && (closing != '*' || next == '/')) {
                closing = 0;
            } else if (mayName && Ascii.isWordByte(current)) {
                at = word(sql, at, end, closing == 0) - 1;
            } else if (mayName && current < 0) {
                add(FOREIGN);
            } else if (closing == 0) {
                closing = opened(sql, at, end);
                at += closing == '*' ? 1 : 0;
            }
        }
    }

    private static int opened(ByteBuf sql, int at, int end) {
        int current = sql.getByte(at);
        int next = at + 1 < end ? sql.getByte(at + 1) : 0;
        int third = at + 2 < end ? sql.getByte(at + 2) : 0;
        return switch (current) {
            case '\'', '"', '`' -> current;
            case '#' -> '\n';
            case '-' -> next == '-' && third >= 0 && third <= ' ' ? '\n' : 0;
            case '/' ->
                next == '*' && third != '!' && !(third == 'M' && at + 3 < end && sql.getByte(at + 3) == '!') ? '*' : 0;
            default -> 0;
        };
    }

    /** Returns where it ends. Digits at its start are left out: they are a number, or the version of a comment. */
    private int word(ByteBuf sql, int start, int end, boolean bare) {
        long hash = 0;
        int at = start;
        for (; at < end && Ascii.isWordByte(sql.getByte(at)); at++) {
            hash = step(hash, sql.getByte(at));
        }
        boolean hexadecimal = at - start > 2 && sql.getByte(start) == '0' && sql.getByte(start + 1) == 'x';
        if (hash != 0 && !(bare && hexadecimal)) {
            add(hash);
            if (bare && (at == end || sql.getByte(at) != '(')) {
                keyword(hash);
            }
        }
        return at;
    }

    private void keyword(long hash) {
        firstWord = firstWord == 0 ? hash : firstWord;
        anything |= hash == EXECUTE;
        for (long verb : WRITES) {
            writes |= hash == verb;
        }
    }

    private static long step(long hash, int character) {
        return hash == 0 && character >= '0' && character <= '9' ? 0 : (hash ^ (character | 0x20)) * PRIME;
    }

    private static long hash(String word) {
        long hash = 0;
        for (int i = 0; i < word.length(); i++) {
            hash = step(hash, word.charAt(i));
        }
        return hash;
    }

    /** A name as {@link #hasAll} takes it. */
    static long[] wordsOf(String name) {
        return Stream.concat(
                        Pattern.compile("[^\\w$]+").splitAsStream(name).map(Signature::hash),
                        name.chars().anyMatch(character -> character > 0x7F) ? Stream.of(FOREIGN) : Stream.empty())
                .mapToLong(Long::longValue)
                .filter(hash -> hash != 0)
                .toArray();
    }

    private void add(long hash) {
        for (int i = 0; i < 3; i++) {
            int bit = bit(hash, i);
            bits[bit / Long.SIZE] |= 1L << bit;
        }
    }

    private static int bit(long hash, int which) {
        return (int) (((hash ^ (hash >>> 32)) * MIXER) >>> (55 - 9 * which)) & (BITS - 1);
    }

    boolean hasAll(long[] words) {
        for (long word : words) {
            for (int i = 0; i < 3; i++) {
                int bit = bit(word, i);
                if ((bits[bit / Long.SIZE] & 1L << bit) == 0) {
                    return false;
                }
            }
        }
        return true;
    }

    boolean mayDefaultTo(String other) {
        return schema == null || schema.equalsIgnoreCase(other);
    }

    boolean mayDoAnything() {
        return anything;
    }

    /** Whether it may write, or lock in order to. */
    boolean writes() {
        return writes || anything;
    }

    boolean begins() {
        return firstWord == BEGIN || firstWord == START;
    }

    boolean locksTables() {
        return firstWord == LOCK;
    }

    boolean unlocksTables() {
        return firstWord == UNLOCK || begins();
    }
}
