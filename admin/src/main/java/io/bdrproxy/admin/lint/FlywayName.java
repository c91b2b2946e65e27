package io.bdrproxy.admin.lint;

import java.math.BigInteger;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A file's name by Flyway's convention, ordered as Flyway runs them. Undo files come last, the newest first. */
record FlywayName(Kind kind, List<BigInteger> version, String description) implements Comparable<FlywayName> {
    private static final String VERSION = "\\d++(?:[._]\\d++)*+";
    private static final Pattern NAME = Pattern.compile("(?:([VBU])(" + VERSION + ")|R(?=__))(?:__(.*))?\\.(?i:sql)");

    enum Kind {
        VERSIONED,
        BASELINE,
        REPEATABLE,
        UNDO
    }

    static Optional<FlywayName> of(Path file) {
        Matcher name = NAME.matcher(String.valueOf(file.getFileName()));
        if (!name.matches()) {
            return Optional.empty();
        }
        String description = Objects.requireNonNullElse(name.group(3), "").replace('_', ' ');
        if (name.group(1) == null) {
            return Optional.of(new FlywayName(Kind.REPEATABLE, List.of(), description));
        }
        Kind kind = name.group(1).equals("V") ? Kind.VERSIONED : name.group(1).equals("B") ? Kind.BASELINE : Kind.UNDO;
        return version(name.group(2)).map(version -> new FlywayName(kind, version, description));
    }

    static Optional<List<BigInteger>> version(String text) {
        return text.matches(VERSION)
                ? Optional.of(
                        Stream.of(text.split("[._]", -1)).map(BigInteger::new).toList())
                : Optional.empty();
    }

    /** Whether a database at that version has no more need of it. A repeatable file may run again at any time. */
    boolean isAtMost(List<BigInteger> other) {
        return kind != Kind.REPEATABLE && compare(version, other) <= 0;
    }

    @Override
    public int compareTo(FlywayName other) {
        return Comparator.comparingInt(FlywayName::stage)
                .thenComparing(
                        (left, right) -> (left.kind == Kind.UNDO ? -1 : 1) * compare(left.version, right.version))
                .thenComparing(FlywayName::kind)
                .thenComparing(FlywayName::description)
                .compare(this, other);
    }

    private int stage() {
        return switch (kind) {
            case VERSIONED, BASELINE -> 0;
            case REPEATABLE -> 1;
            case UNDO -> 2;
        };
    }

    private static int compare(List<BigInteger> left, List<BigInteger> right) {
        int order = 0;
        for (int i = 0; order == 0 && i < Math.max(left.size(), right.size()); i++) {
            order = (i < left.size() ? left.get(i) : BigInteger.ZERO)
                    .compareTo(i < right.size() ? right.get(i) : BigInteger.ZERO);
        }
        return order;
    }
}
