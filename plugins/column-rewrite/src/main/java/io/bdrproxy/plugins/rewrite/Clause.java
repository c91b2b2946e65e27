package io.bdrproxy.plugins.rewrite;

/** One clause of an ALTER TABLE, of the kinds that a rewrite can carry out. */
sealed interface Clause {
    /** MODIFY or CHANGE. */
    record Redefine(String old, Definition column) implements Clause {}

    record AddColumn(Definition column) implements Clause {}

    record AddIndex(Index index, Words words) implements Clause {}

    record DropIndex(String name) implements Clause {}

    /** Drops or renames a column. */
    record Remove(String column, Words words) implements Clause {}

    /** Changes a default or the table's comment. */
    record Relabel(Words words) implements Clause {}

    static Clause read(Words words) throws Unsafe {
        Words rest = words.from(1).past("COLUMN");
        String unknown = "it cannot combine a copy with " + words;
        Unsafe.when(
                rest.is(
                                0,
                                "IF",
                                "PRIMARY",
                                "FOREIGN",
                                "CONSTRAINT",
                                "CHECK",
                                "FULLTEXT",
                                "SPATIAL",
                                "PARTITION",
                                "PERIOD",
                                "SYSTEM",
                                "(")
                        || words.has("PARTITION", "PARTITIONING"),
                unknown);
        boolean index = words.is(1, "INDEX", "KEY", "UNIQUE");
        if (words.is(0, "MODIFY", "CHANGE")) {
            return new Redefine(rest.name(0), Definition.read(words.is(0, "CHANGE") ? rest.from(1) : rest));
        }
        if (words.is(0, "ADD")) {
            return index ? new AddIndex(Index.read(rest), words) : new AddColumn(Definition.read(rest));
        }
        if (words.is(0, "DROP") && index && words.size() == 3) {
            return new DropIndex(words.name(2));
        }
        if ((words.is(0, "DROP") && !index) || (words.is(0, "RENAME") && words.is(1, "COLUMN"))) {
            return new Remove(rest.name(0), words);
        }
        boolean comment = words.is(0, "COMMENT") && words.from(1).past("=").size() == 1;
        Unsafe.when(!comment && !(words.is(0, "ALTER") && rest.is(2, "DEFAULT")), unknown);
        return new Relabel(words);
    }
}
