package io.bdrproxy.replicator.table;

import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.value.Change;
import io.bdrproxy.replicator.value.Kind;
import io.bdrproxy.replicator.value.Layout;
import io.bdrproxy.replicator.value.Row;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table as the target had it when it was read. It is compared by identity. */
public final class Table {
    /** The obstacle is why links cannot write it, or empty. */
    record Traits(
            String obstacle, boolean sequence, boolean firesTriggers, boolean hasChecks, boolean deletesInOrder) {}

    private final ObjectName name;
    private final List<Column> columns;
    private final List<Column> written;
    private final List<Column> keyColumns;
    private final List<Column> tied;
    private final List<Column> referring;
    private final List<Column> referenced;
    private final Indexes indexes;
    private final Traits traits;
    private final List<ObjectName> parents;
    private final List<ObjectName> children;
    private final boolean cascades;
    private final List<Reference> cascadingReferences;
    private final boolean keyFollowsParent;
    private final boolean integerId;

    private final boolean tiesComputed;

    Table(ObjectName name, List<Column> columns, Indexes indexes, List<ForeignKey> foreignKeys, Traits traits) {
        this.name = name;
        this.columns = List.copyOf(columns);
        this.indexes = indexes;
        this.traits = traits;
        written = columns.stream()
                .filter(column -> !column.is(Column.Trait.GENERATED))
                .toList();
        keyColumns = indexes.key().stream()
                .flatMap(key -> key.parts().stream())
                .map(Key.Part::column)
                .toList();
        List<ForeignKey> up =
                foreignKeys.stream().filter(key -> key.child().equals(name)).toList();
        List<ForeignKey> down =
                foreignKeys.stream().filter(key -> key.parent().equals(name)).toList();
        parents = up.stream().map(ForeignKey::parent).distinct().toList();
        children = down.stream().map(ForeignKey::child).distinct().toList();
        cascades = down.stream().anyMatch(ForeignKey::cascades);
        cascadingReferences = Reference.of(up.stream().filter(ForeignKey::cascades), columns);
        keyFollowsParent = named(up.stream().filter(ForeignKey::followsUpdate).map(ForeignKey::column)).stream()
                .anyMatch(keyColumns::contains);

        referring = named(up.stream().map(ForeignKey::column));
        referenced = named(down.stream().map(ForeignKey::parentColumn));
        tied = Stream.of(indexes.columns(), referring, referenced)
                .flatMap(List::stream)
                .distinct()
                .toList();
        tiesComputed = indexes.computed() || tied.stream().anyMatch(column -> column.is(Column.Trait.GENERATED));
        integerId = keyColumns.size() == 1
                && keyColumns.getFirst().type().kind() == Kind.INTEGER
                && !referring.contains(keyColumns.getFirst());
    }

    private List<Column> named(Stream<String> names) {
        Set<String> folded = names.map(Layout::folded).collect(Collectors.toSet());
        return columns.stream()
                .filter(column -> folded.contains(Layout.folded(column.name())))
                .toList();
    }

    public ObjectName name() {
        return name;
    }

    public List<Column> columns() {
        return columns;
    }

    /** The columns that are not generated. */
    public List<Column> written() {
        return written;
    }

    /** The primary key, or else a unique key on NOT NULL columns. */
    public Optional<Key> key() {
        return indexes.key();
    }

    public List<Column> keyColumns() {
        return keyColumns;
    }

    public boolean hasKey() {
        return !keyColumns.isEmpty();
    }

    /** Whether the key is one integer column that refers to no other row. */
    public boolean hasIntegerId() {
        return integerId;
    }

    public boolean isSequence() {
        return traits.sequence();
    }

    public void requireWritable() throws Stop {
        if (!traits.obstacle().isEmpty()) {
            throw new Stop("at the target, " + name + " " + traits.obstacle()
                    + ". Links cannot write it: change it, or exclude it");
        }
    }

    public boolean hasIndex() {
        return indexes.any();
    }

    /** Whether a row event does to it just what a statement would: there is nothing to compute, to check or to cascade. */
    public boolean isPlain() {
        return key().filter(key -> key.isPrimary() && key.parts().stream().allMatch(part -> part.prefix() == 0))
                        .isPresent()
                && indexes.ordinary()
                && !traits.hasChecks()
                && written.size() == columns.size()
                && parents.isEmpty()
                && children.isEmpty()
                && columns.stream()
                        .map(column -> column.type().kind())
                        .noneMatch(kind -> kind == Kind.GEOMETRY || kind == Kind.VECTOR);
    }

    /** Whether its images have a value for every column that is written. */
    public boolean isWhole(Change change) {
        return isWhole(change.before()) && isWhole(change.after());
    }

    private boolean isWhole(@Nullable Row row) {
        for (int i = 0; row != null && i < written.size(); i++) {
            if (row.isAbsent(written.get(i).index())) {
                return false;
            }
        }
        return true;
    }

    public boolean hasOtherUniqueKey() {
        return indexes.count() > (hasKey() ? 1 : 0);
    }

    public List<ObjectName> parents() {
        return parents;
    }

    public List<ObjectName> children() {
        return children;
    }

    /** Whether some child has CASCADE or SET NULL, on delete or on update. */
    public boolean cascades() {
        return cascades;
    }

    public boolean isCascadedInto() {
        return !cascadingReferences.isEmpty();
    }

    /** The foreign keys through which a parent's changes cascade into it. */
    public List<Reference> cascadingReferences() {
        return cascadingReferences;
    }

    /** Whether a cascade can give a row another key. */
    public boolean keyFollowsParent() {
        return keyFollowsParent;
    }

    /** Whether foreign keys may allow one row's deletion only after another's. */
    public boolean deletesInOrder() {
        return traits.deletesInOrder();
    }

    /** Whether it has a trigger that does not skip the service account. */
    public boolean firesTriggers() {
        return traits.firesTriggers();
    }

    /** Whether a row that takes the column's default, and clashes with an existing key, can fail for no other reason. */
    public boolean ignoresDefaultOf(Column column) {
        return column.is(Column.Trait.OPTIONAL)
                && !traits.hasChecks()
                && written.size() == columns.size()
                && !tiesComputed
                && !tied.contains(column);
    }

    /** Byte for byte, generated and absent columns aside. */
    public boolean same(Row a, Row b) {
        return same(written, a, b);
    }

    public boolean sameKey(Row a, Row b) {
        return same(keyColumns, a, b);
    }

    /** The same in every column of a unique key, of a foreign key, or that one refers to. False if that is not sure. */
    public boolean sameTies(Row a, Row b) {
        return !tiesComputed && same(tied, a, b);
    }

    /** The same in every column of a foreign key, or that one refers to. False if that is not sure. */
    public boolean sameRelatives(Row a, Row b) {
        return !tiesComputed && same(referring, a, b) && same(referenced, a, b);
    }

    /** The same in every column that a foreign key refers to. */
    public boolean sameReferenced(Row a, Row b) {
        return same(referenced, a, b);
    }

    /** The same in every column but those of its foreign keys. */
    public boolean sameButForReferences(Row a, Row b) {
        return written.stream().allMatch(column -> referring.contains(column) || column.same(a, b));
    }

    private static boolean same(List<Column> columns, Row a, Row b) {
        for (int i = 0; i < columns.size(); i++) {
            if (!columns.get(i).same(a, b)) {
                return false;
            }
        }
        return true;
    }

    public List<Column> differences(Row a, Row b) {
        return written.stream().filter(column -> !column.same(a, b)).toList();
    }

    /** A JSON object of the key's columns, or of all if there is no key. */
    public String describeKey(Row row) {
        return Description.of(hasKey() ? keyColumns : written, row);
    }

    /** A JSON object from which the row can be put back. Bytes that are not text are in hex, after {@code 0x}. */
    public String describe(Row row) {
        return Description.of(columns, row);
    }

    @Override
    public String toString() {
        return name.toString();
    }
}
