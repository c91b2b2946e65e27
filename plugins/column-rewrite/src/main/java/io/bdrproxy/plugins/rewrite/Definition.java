package io.bdrproxy.plugins.rewrite;

/**
 * A column as a statement defines it.
 *
 * @param words its type and attributes
 * @param after the column that it is to follow, or the empty string
 */
record Definition(String name, Words words, boolean first, String after) {
    static Definition read(Words clause) throws Unsafe {
        Words words = clause.from(1);
        Unsafe.when(
                words.has(
                        "PRIMARY",
                        "KEY",
                        "UNIQUE",
                        "AUTO_INCREMENT",
                        "SERIAL",
                        "REFERENCES",
                        "CHECK",
                        "AS",
                        "COMPRESSED",
                        "VERSIONING"),
                "it cannot make a column that is generated, compressed or constrained in its definition: " + clause);
        boolean first = words.is(words.size() - 1, "FIRST");
        if (words.is(words.size() - 2, "AFTER")) {
            return new Definition(clause.name(0), words.upTo(words.size() - 2), false, words.name(words.size() - 1));
        }
        return new Definition(clause.name(0), first ? words.upTo(words.size() - 1) : words, first, "");
    }

    boolean hasPlace() {
        return first || !after.isEmpty();
    }

    boolean isNotNull() {
        return words.has("NOT");
    }

    boolean updatesItself() {
        return words.has("UPDATE");
    }

    /** Without this, a TIMESTAMP's NOT NULL, default and ON UPDATE can depend on {@code explicit_defaults_for_timestamp}. */
    boolean isExplicit() {
        return !words.is(0, "TIMESTAMP") || (isNotNull() ? words.has("DEFAULT", "UPDATE") : words.has("NULL"));
    }
}
