package io.bdrproxy.plugins.rewrite;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;

/**
 * An ordinary or unique index, as SHOW CREATE TABLE or an ADD clause gives it.
 *
 * @param head all before its parts
 * @param tail all after them
 */
record Index(Words head, List<Part> parts, Words tail) {
    /** An expression has no column, and a whole column has the prefix 0. */
    record Part(String column, int prefix, boolean descending) {
        @Override
        public String toString() {
            return Words.quote(column) + (prefix == 0 ? "" : "(" + prefix + ")") + (descending ? " DESC" : "");
        }
    }

    static Index read(Words words) throws Unsafe {
        int bracket = words.find("(");
        Unsafe.when(bracket < 0, "it cannot read " + words);
        List<Part> parts = new ArrayList<>();
        for (Words part : words.inside(bracket)) {
            parts.add(new Part(
                    part.is(0, "(") ? "" : part.name(0),
                    part.is(1, "(") ? Integer.parseInt(part.inside(1).getFirst().name(0)) : 0,
                    part.has("DESC")));
        }
        return new Index(words.upTo(bracket), parts, words.from(bracket + 1));
    }

    /** That of an index that exists. */
    String name() {
        return head.is(0, "PRIMARY") ? "PRIMARY" : head.tokens().getLast().value();
    }

    boolean isUnique() {
        return head.is(0, "PRIMARY", "UNIQUE");
    }

    boolean has(String column) {
        return parts.stream().anyMatch(part -> part.column().equalsIgnoreCase(column));
    }

    Index with(List<Part> others) {
        return new Index(head, others, tail);
    }

    @Override
    public String toString() {
        return (head + parts.stream().map(Part::toString).collect(joining(", ", " (", ") ")) + tail).strip();
    }
}
