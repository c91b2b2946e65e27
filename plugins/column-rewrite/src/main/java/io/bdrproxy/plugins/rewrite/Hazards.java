package io.bdrproxy.plugins.rewrite;

import java.sql.SQLException;
import java.util.List;

/** What in a table's definition would make a copy change something else, or fail halfway. */
record Hazards(Target target, Table table, List<Copy> copies) {
    private static final int MOST_KEY_BYTES = 3072;
    private static final int MOST_COMPACT_PART_BYTES = 767;
    private static final int MOST_INDEXES = 64;

    /** @param dropped the indexes that are dropped, for good or to be built again */
    void requireNone(List<Index> dropped) throws SQLException, Unsafe {
        List<String> tied = target.column(
                "SELECT column_name FROM information_schema.key_column_usage WHERE table_schema = ? AND table_name = ? AND referenced_table_name IS NOT NULL"
                        + " UNION SELECT referenced_column_name FROM information_schema.key_column_usage WHERE referenced_table_schema = ? AND referenced_table_name = ?",
                table.schema(),
                table.name(),
                table.schema(),
                table.name());
        for (Copy copy : copies) {
            requireFree(copy, tied);
        }
        for (Index index : dropped) {
            Unsafe.when(
                    table.key().filter(index::equals).isPresent(), "the index " + index.name() + " is the primary key");
            Unsafe.when(
                    tied.stream().anyMatch(index.parts().getFirst().column()::equalsIgnoreCase),
                    "a foreign key may need the index " + index.name());
            Unsafe.when(
                    !target.escapes() && index.tail().toString().contains("\\"),
                    "under NO_BACKSLASH_ESCAPES it cannot keep the comment of the index " + index.name());
        }
        List<String> triggers = target.column(
                "SELECT trigger_name FROM information_schema.triggers WHERE event_object_schema = ? AND event_object_table = ? AND event_manipulation = 'UPDATE'",
                table.schema(),
                table.name());
        Unsafe.when(
                !triggers.isEmpty(),
                "the copy would fire the triggers " + triggers + ". Drop them here, RESUME, and create them again");
        if (target.isMariaDb()) {
            requireInstant();
        }
    }

    private void requireFree(Copy copy, List<String> tied) throws Unsafe {
        String name = copy.old().name();
        Unsafe.when(copy.old().primary(), name + " is in the primary key");
        Unsafe.when(tied.stream().anyMatch(name::equalsIgnoreCase), name + " is in a foreign key");
        Unsafe.when(copy.old().isComputed(), "the server gives " + name + " its values");
        Unsafe.when(
                table.column(copy.passing()).isPresent(),
                copy.passing()
                        + " is left from a copy that failed, and may have taken over indexes. Finish or undo that with a REPLACE");
        for (Words line : table.lines()) {
            boolean plainIndex = line.is(0, "UNIQUE", "KEY")
                    && Index.read(line).parts().stream()
                            .noneMatch(part -> part.column().isEmpty());
            boolean own = line.upTo(1).mentions(name, true);
            Unsafe.when(
                    !plainIndex && !own && !line.has("FOREIGN") && line.mentions(name, true),
                    name + " is used by " + line);
        }
    }

    /** What keeps InnoDB from adding or dropping a column without a rebuild. */
    private void requireInstant() throws SQLException, Unsafe {
        String refusal = "the target would not add and drop a column in place, since ";
        for (List<String> setting : target.rows("SHOW VARIABLES LIKE 'innodb_instant_alter_column_allowed'")) {
            Unsafe.when(!setting.get(1).equals("add_drop_reorder"), refusal + setting.get(0) + " is " + setting.get(1));
        }
        Unsafe.when(table.rowFormat().equals("Compressed"), refusal + "the table is compressed");
        for (Index index : table.indexes()) {
            boolean virtual =
                    table.columns().stream().anyMatch(column -> column.isVirtual() && index.has(column.name()));
            Unsafe.when(
                    virtual || index.head().is(0, "FULLTEXT") || index.tail().has("HASH"),
                    refusal + "the index " + index.name() + " is full-text, hashed or on a virtual column");
        }
        int first = copies.stream()
                .mapToInt(copy -> table.columns().indexOf(copy.old()))
                .min()
                .orElseThrow();
        for (Table.Column column :
                table.columns().subList(first, table.columns().size())) {
            Unsafe.when(column.isVirtual(), refusal + "the virtual column " + column.name() + " would move");
        }
    }

    /** @param built with the passing names of the columns */
    void requireRoom(List<Index> built, int total) throws SQLException, Unsafe {
        Unsafe.when(total > MOST_INDEXES, "the table would have more than " + MOST_INDEXES + " indexes");
        boolean compact = List.of("Compact", "Redundant").contains(table.rowFormat());
        for (Index index : built) {
            long sum = 0;
            for (Index.Part part : index.parts()) {
                long bytes = bytes(part);
                sum += bytes;
                Unsafe.when(
                        sum > MOST_KEY_BYTES || (compact && bytes > MOST_COMPACT_PART_BYTES),
                        "the key of " + index.head() + " would be too long");
            }
        }
    }

    private long bytes(Index.Part part) throws SQLException, Unsafe {
        Type type = copies.stream()
                .filter(copy -> copy.passing().equals(part.column()))
                .map(Copy::type)
                .findFirst()
                .or(() -> table.column(part.column()).map(Table.Column::type))
                .orElseThrow(
                        () -> new Unsafe("it cannot index an expression, or a column that the same statement adds"));
        if (!type.takesPrefix()) {
            return type.family() == Type.Family.INTEGER ? type.size() : Math.max(8, type.size() / 2 + 1);
        }
        List<String> longest = target.column(
                "SELECT maxlen FROM information_schema.character_sets WHERE character_set_name = ?",
                type.characterSet());
        Unsafe.when(longest.isEmpty(), "the target lacks the character set " + type.characterSet());
        return (part.prefix() == 0 ? type.size() : part.prefix()) * Long.parseLong(longest.getFirst());
    }
}
