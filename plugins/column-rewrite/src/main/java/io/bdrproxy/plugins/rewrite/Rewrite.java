package io.bdrproxy.plugins.rewrite;

import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Plans the statements that stand for one ALTER TABLE. All that the target may have unforeseen reasons to refuse is in
 * the first, so that its refusal changes nothing. The old values go only when the new ones are all in place.
 */
final class Rewrite {
    private final Target target;
    private final Table table;
    private final Alteration alteration;
    private final List<Copy> copies = new ArrayList<>();
    private final List<Index> dropped = new ArrayList<>();
    private final List<Index> rebuilt;

    Rewrite(Target target, Table table, Alteration alteration, SourceRules rules) throws Unsafe {
        this.target = target;
        this.table = table;
        this.alteration = alteration;
        for (Clause.Redefine clause : alteration.all(Clause.Redefine.class)) {
            copies.add(Copy.of(clause, table, rules));
        }
        for (Clause.DropIndex clause : alteration.all(Clause.DropIndex.class)) {
            dropped.add(table.indexes().stream()
                    .filter(index -> index.name().equalsIgnoreCase(clause.name()))
                    .findFirst()
                    .orElseThrow(() -> new Unsafe(table.name() + " has no index " + clause.name() + " here")));
        }
        rebuilt = table.indexes().stream()
                .filter(index -> !dropped.contains(index)
                        && copies.stream().anyMatch(copy -> index.has(copy.old().name())))
                .toList();
    }

    List<String> statements(int chunkRows) throws SQLException, Unsafe {
        List<Index> gone = Stream.concat(dropped.stream(), rebuilt.stream()).toList();
        List<Index> again = rebuilt.stream()
                .map(index -> carry(index, copy -> copy.old().name()))
                .toList();
        List<Clause.AddIndex> added = alteration.all(Clause.AddIndex.class);
        List<Index> built = Stream.concat(
                        again.stream(),
                        added.stream()
                                .map(clause -> carry(
                                        clause.index(),
                                        copy -> copy.definition().name())))
                .toList();
        var hazards = new Hazards(target, table, copies);
        hazards.requireNone(gone);
        requireIndependent(built);
        hazards.requireRoom(built, table.indexes().size() - gone.size() + built.size());
        new Misfits(target, table, copies).requireNone(built);

        List<String> statements = new ArrayList<>(List.of(alter(opening())));
        List<String> chunks = Chunks.of(target, table, chunkRows);
        String update = update();
        chunks.forEach(where -> statements.add(update + where));
        statements.addAll(indexSteps(Stream.concat(
                gone.stream().map(index -> "DROP INDEX " + Words.quote(index.name())),
                again.stream().map(index -> "ADD " + index))));
        if (chunks.size() > 1 || !gone.isEmpty()) {
            // It writes only the rows that a client has changed meanwhile, unnoticed.
            statements.add(update);
        }
        statements.addAll(steps(
                Stream.concat(
                        copies.stream()
                                .map(copy ->
                                        "DROP COLUMN " + Words.quote(copy.old().name())),
                        copies.stream()
                                .map(copy -> "CHANGE COLUMN " + copy.passing() + " "
                                        + Words.quote(copy.definition().name()) + " "
                                        + copy.definition().words())),
                ""));
        statements.addAll(indexSteps(added.stream().map(clause -> clause.words().toString())));
        return statements;
    }

    /** The other clauses run before the copy, so they must leave alone what it works with. */
    private void requireIndependent(List<Index> built) throws Unsafe {
        for (Clause clause : alteration.clauses()) {
            switch (clause) {
                case Clause.Redefine(String old, Definition column) -> {
                    requireExplicit(column);
                    requireUnmentioned(column.words().from(1), old);
                }
                case Clause.AddColumn(Definition column) -> {
                    requireExplicit(column);
                    requireUnmentioned(column.words().from(1), "");
                }
                case Clause.Relabel(Words words) -> requireUnmentioned(words.from(1), "");
                case Clause.Remove(String name, Words words) ->
                    Unsafe.when(
                            table.column(name)
                                            .filter(column -> column.primary() || column.updatesItself())
                                            .isPresent()
                                    || built.stream().anyMatch(index -> index.has(name)),
                            "the copy needs the column in " + words);
                case Clause.AddIndex(Index index, Words words) ->
                    Unsafe.when(
                            words.has("HASH", "IF")
                                    || table.indexes().stream()
                                            .anyMatch(other -> !dropped.contains(other)
                                                    && index.head().mentions(other.name(), false)),
                            "the target might refuse " + words);
                case Clause.DropIndex index -> {}
            }
        }
    }

    private static void requireExplicit(Definition column) throws Unsafe {
        Unsafe.when(
                !column.isExplicit(),
                "the TIMESTAMP " + column.name()
                        + " states neither NULL nor NOT NULL with a default, so it might come out otherwise than at the source");
    }

    private void requireUnmentioned(Words words, String own) throws Unsafe {
        for (Copy copy : copies) {
            String name = copy.old().name();
            Unsafe.when(!name.equalsIgnoreCase(own) && words.mentions(name, false), name + " is used by " + words);
        }
    }

    private Index carry(Index index, Function<Copy, String> name) {
        return index.with(index.parts().stream()
                .map(part -> copyNamed(part.column(), name)
                        .map(copy -> copy.carry(part))
                        .orElse(part))
                .toList());
    }

    private Optional<Copy> copyNamed(String wanted, Function<Copy, String> name) {
        return copies.stream()
                .filter(copy -> name.apply(copy).equalsIgnoreCase(wanted))
                .findFirst();
    }

    /** Columns that keep their place come first, since another may be put after one of them. */
    private String opening() {
        var clauses = new StringJoiner(", ");
        copies.stream()
                .filter(copy -> !copy.definition().hasPlace())
                .forEach(copy -> clauses.add(
                        copy.addition() + " AFTER " + Words.quote(copy.old().name())));
        for (Clause clause : alteration.clauses()) {
            switch (clause) {
                case Clause.Redefine(String old, Definition column) ->
                    copyNamed(old, copy -> copy.old().name())
                            .filter(copy -> column.hasPlace())
                            .ifPresent(copy -> clauses.add(copy.addition() + place(column)));
                case Clause.AddColumn(Definition column) ->
                    clauses.add("ADD COLUMN " + Words.quote(column.name()) + " " + column.words() + place(column));
                case Clause.Remove remove -> clauses.add(remove.words().toString());
                case Clause.Relabel(Words words) -> clauses.add(words.toString());
                case Clause.AddIndex later -> {}
                case Clause.DropIndex later -> {}
            }
        }
        return clauses.toString();
    }

    private String place(Definition column) {
        if (column.after().isEmpty()) {
            return column.first() ? " FIRST" : "";
        }
        return " AFTER "
                + Words.quote(
                        copyNamed(column.after(), copy -> copy.definition().name())
                                .map(Copy::passing)
                                .orElse(column.after()));
    }

    /** A column that is set to itself does not take the present time. */
    private String update() {
        Stream<String> kept = Stream.concat(
                table.columns().stream().filter(Table.Column::updatesItself).map(Table.Column::name),
                alteration.all(Clause.AddColumn.class).stream()
                        .map(Clause.AddColumn::column)
                        .filter(Definition::updatesItself)
                        .map(Definition::name));
        return Stream.concat(
                        copies.stream()
                                .map(copy -> copy.passing() + " = "
                                        + copy.conversion().value()),
                        kept.map(Words::quote).map(name -> name + " = " + name))
                .collect(joining(", ", "UPDATE " + table.quoted() + " SET ", ""));
    }

    /** No index can be built INSTANT. NOCOPY is the next strictest, and never rebuilds the table. */
    private List<String> indexSteps(Stream<String> clauses) {
        return steps(clauses, ", ALGORITHM=NOCOPY");
    }

    /** On MariaDB they are one step, which readers see whole. Other targets may take only one clause at a time. */
    private List<String> steps(Stream<String> clauses, String mariaDbOption) {
        List<String> all = clauses.toList();
        return target.isMariaDb() && !all.isEmpty()
                ? List.of(alter(String.join(", ", all) + mariaDbOption))
                : all.stream().map(this::alter).toList();
    }

    private String alter(String clauses) {
        return "ALTER TABLE " + table.quoted() + " " + clauses;
    }
}
