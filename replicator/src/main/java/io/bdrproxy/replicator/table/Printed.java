package io.bdrproxy.replicator.table;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import io.bdrproxy.replicator.value.Kind;
import io.bdrproxy.replicator.value.Type;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * MariaDB's UUID, INET6 and INET4 as text, for a target that lacks those types. The log calls them all BINARY, so the
 * length of the target's column says which is meant.
 */
final class Printed {
    private static final int GROUPS = 8;

    private Printed() {}

    static Optional<Conversion> between(Type from, Type to) {
        if (from.kind() != Kind.BINARY
                || (to.kind() != Kind.CHAR && to.kind() != Kind.VARCHAR)
                || !to.characterSet().extendsAscii()) {
            return Optional.empty();
        }
        long characters = to.size() / to.characterSet().longest();
        if (from.size() == 16 && characters == 36) {
            return Optional.of(value -> uuid(value).getBytes(US_ASCII));
        }
        if (from.size() == 16 && (characters == 39 || characters == 45)) {
            return Optional.of(value -> inet6(value).getBytes(US_ASCII));
        }
        return from.size() == 4 && characters == 15
                ? Optional.of(value -> dotted(value, 0).getBytes(US_ASCII))
                : Optional.empty();
    }

    private static String uuid(byte[] value) {
        ByteBuffer halves = ByteBuffer.wrap(value);
        return new UUID(halves.getLong(0), halves.getLong(Long.BYTES)).toString();
    }

    /** Unlike RFC 5952, MariaDB shortens a single group of zeros too. */
    private static String inet6(byte[] value) {
        List<String> groups = IntStream.range(0, GROUPS)
                .mapToObj(i -> Integer.toHexString(ByteBuffer.wrap(value).getChar(2 * i)))
                .toList();
        int start = 0;
        int longest = 0;
        for (int i = 0, run = 0; i < GROUPS; i++) {
            run = groups.get(i).equals("0") ? run + 1 : 0;
            if (run > longest) {
                longest = run;
                start = i + 1 - run;
            }
        }
        if (start == 0 && (longest == 6 || (longest == 5 && groups.get(5).equals("ffff")))) {
            return (longest == 6 ? "::" : "::ffff:") + dotted(value, 12);
        }
        return longest == 0
                ? String.join(":", groups)
                : String.join(":", groups.subList(0, start)) + "::"
                        + String.join(":", groups.subList(start + longest, GROUPS));
    }

    private static String dotted(byte[] value, int from) {
        return IntStream.range(from, value.length)
                .mapToObj(i -> Integer.toString(value[i] & 0xFF))
                .collect(joining("."));
    }
}
