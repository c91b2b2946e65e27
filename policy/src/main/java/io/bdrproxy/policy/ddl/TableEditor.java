package io.bdrproxy.policy.ddl;

import io.bdrproxy.policy.lex.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Does to a {@link DeclaredTable} what one CREATE TABLE or ALTER TABLE does to the real one. */
final class TableEditor {
    private final DeclaredTable table;
    private final Cursor cursor;
    private final Scope scope;

    /** A clause names a column as it was before the statement, so two columns can trade names. */
    private final DeclaredTable before;

    /** Table options hold for the statement's columns wherever they stand, so those are built last. */
    private final List<Runnable> columnEdits = new ArrayList<>();

    private final List<TableOption> options = new ArrayList<>();
    private @Nullable ObjectName newName;

    TableEditor(DeclaredTable table, Cursor cursor, Scope scope) {
        this.table = table;
        this.cursor = cursor;
        this.scope = scope;
        this.before = table.copy();
    }

    /** Reads what follows the table's name. */
    void create() {
        try {
            cursor.expect('(');
            elements();
            do {
                options.addAll(TableOption.readAll(cursor));
            } while (cursor.accept(','));
            while (!cursor.atEnd()) {
                Token token = cursor.take();
                cursor.require(!token.is("SELECT") && !token.is("TABLE"));
            }
            finish();
        } catch (NotUnderstood e) {
            table.followed = false;
        }
    }

    /** Reads what follows the table's name, and returns its new one if it gets one. */
    Optional<ObjectName> alter() {
        try {
            cursor.skipLockWait();
            do {
                clause();
                cursor.skipItem();
            } while (cursor.accept(','));
            finish();
        } catch (NotUnderstood e) {
            table.followed = false;
        }
        return Optional.ofNullable(newName);
    }

    private void finish() {
        table.collation = table.collation.with(options, scope.dialect().server());
        options.stream()
                .filter(option -> option.name().equals(TableOption.ENGINE))
                .forEach(option -> table.engine = option.value());
        columnEdits.forEach(Runnable::run);
        table.columns.replaceAll(
                column -> table.primaryKey.contains(Scope.fold(column.name())) ? column.asRequired() : column);
    }

    private void clause() {
        if (cursor.peek(1).is("PARTITION") || cursor.at("PARTITION") || cursor.at("ORDER", "BY")) {
            cursor.skipToEnd();
        } else if (cursor.accept("ADD")) {
            cursor.accept("COLUMN");
            cursor.skipExistenceTest();
            if (cursor.accept('(')) {
                elements();
            } else if (!cursor.at("SYSTEM", "VERSIONING")) {
                element();
            }
        } else if (cursor.accept("DROP")) {
            drop();
        } else if (cursor.at("MODIFY") || cursor.at("CHANGE")) {
            boolean renames = cursor.next().is("CHANGE");
            cursor.accept("COLUMN");
            cursor.skipExistenceTest();
            String from = renames ? cursor.columnName() : null;
            Column column = readColumn();
            place(column, from == null ? column.name() : from);
        } else if (cursor.accept("RENAME")) {
            rename();
        } else if (cursor.accept("CONVERT", "TO")) {
            options.addAll(TableOption.readAll(cursor));
            columnEdits.add(() -> table.columns.replaceAll(column -> column.converted(table.collation)));
        } else {
            options.addAll(TableOption.readAll(cursor));
        }
    }

    private void elements() {
        do {
            element();
            cursor.skipItem();
        } while (cursor.accept(','));
        cursor.expect(')');
    }

    private void element() {
        if (Indexes.atConstraint(cursor)) {
            constraint();
        } else if (!Indexes.atIndex(cursor) && !cursor.at("PERIOD", "FOR")) {
            Column column = readColumn();
            place(column, null);
        }
    }

    private Column readColumn() {
        Column column = ColumnReader.read(cursor);
        cursor.require(column.constraint() != Rule.VERSIONING);
        if (column.constraint() == Rule.PRIMARY_KEY) {
            table.primaryKey.add(Scope.fold(column.name()));
        } else if (column.constraint() == Rule.UNIQUE_KEY) {
            table.uniqueKeys.add(Scope.fold(column.name()));
        }
        return column;
    }

    /** Reads the column's position, and puts it there in place of an old one or as a new one. */
    private void place(Column column, @Nullable String replaced) {
        boolean first = cursor.accept("FIRST");
        String after = cursor.accept("AFTER") ? cursor.name() : null;
        cursor.require(cursor.atEnd() || cursor.peek().is(',') || cursor.peek().is(')') || cursor.at("PARTITION"));
        columnEdits.add(() -> {
            int index = replaced == null ? table.columns.size() : remove(replaced, column.name());
            if (index < 0 || (replaced == null && table.column(column.name()).isPresent())) {
                return;
            }
            if (after != null) {
                index = table.column(after)
                        .map(found -> table.columns.indexOf(found) + 1)
                        .orElse(index);
            }
            table.columns.add(first ? 0 : index, declare(column));
        });
    }

    /** By the old rule, a table's first TIMESTAMP follows the clock unless it says otherwise. */
    private DeclaredColumn declare(Column column) {
        DeclaredColumn declared = DeclaredColumn.of(column, table.collation, scope);
        boolean promoted = column.isTimestamp()
                && declared.required()
                && column.defaultValue() == null
                && !scope.session().explicitDefaultsForTimestamp()
                && table.columns.stream().noneMatch(other -> other.type().startsWith("TIMESTAMP"));
        return promoted ? declared.withOnUpdate() : declared;
    }

    /** Returns where the column stood, or -1. Its successor, if it has one, takes its place in the primary key. */
    private int remove(String name, @Nullable String successor) {
        int index = before.column(name).map(table.columns::indexOf).orElse(-1);
        if (index >= 0) {
            table.columns.remove(index);
            if (table.primaryKey.remove(Scope.fold(name)) && successor != null) {
                table.primaryKey.add(Scope.fold(successor));
            }
        }
        return index;
    }

    private void constraint() {
        String name = "";
        if (cursor.accept("CONSTRAINT")) {
            cursor.skipExistenceTest();
            name = Indexes.atConstraint(cursor) ? "" : Scope.fold(cursor.name());
        }
        if (cursor.accept("PRIMARY", "KEY")) {
            while (!cursor.accept('(')) {
                cursor.take();
            }
            table.primaryKey.addAll(keyColumns());
        } else if (cursor.accept("UNIQUE")) {
            cursor.acceptOneOf("KEY", "INDEX");
            cursor.skipExistenceTest();
            name = cursor.peek().is('(') || cursor.at("USING") ? name : Scope.fold(cursor.name());
            Indexes.skipOptions(cursor);
            cursor.expect('(');
            String firstColumn = keyColumns().getFirst();
            table.uniqueKeys.add(name.isEmpty() ? firstColumn : name);
        } else if (!name.isEmpty()) {
            table.otherConstraints.add(name);
        }
    }

    private List<String> keyColumns() {
        List<String> names = new ArrayList<>();
        do {
            names.add(cursor.peek().isName() ? Scope.fold(cursor.name()) : "functional_index");
            cursor.skipItem();
        } while (cursor.accept(','));
        cursor.expect(')');
        return names;
    }

    private void drop() {
        if (cursor.accept("PRIMARY", "KEY")) {
            table.primaryKey.clear();
        } else if (cursor.acceptOneOf("INDEX", "KEY")) {
            dropIndex(table, existingName());
        } else if (cursor.accept("FOREIGN", "KEY") || cursor.accept("CHECK")) {
            table.otherConstraints.remove(existingName());
        } else if (cursor.accept("CONSTRAINT")) {
            String name = existingName();
            if (!table.otherConstraints.remove(name)) {
                dropIndex(table, name);
            }
        } else if (!cursor.at("SYSTEM", "VERSIONING") && !cursor.at("PERIOD", "FOR")) {
            cursor.accept("COLUMN");
            remove(existingName(), null);
        }
    }

    static void dropIndex(DeclaredTable table, String foldedName) {
        table.uniqueKeys.remove(foldedName);
        if (foldedName.equals("primary")) {
            table.primaryKey.clear();
        }
    }

    private void rename() {
        boolean column = cursor.accept("COLUMN");
        if (!column && !cursor.acceptOneOf("INDEX", "KEY")) {
            if (!cursor.acceptOneOf("TO", "AS")) {
                cursor.accept('=');
            }
            newName = scope.resolve(cursor);
            return;
        }
        String from = existingName();
        cursor.expect("TO");
        String to = cursor.columnName();
        int index = column ? remove(from, to) : -1;
        if (index >= 0) {
            table.columns.add(index, before.column(from).orElseThrow().named(to));
        } else if (!column && table.uniqueKeys.remove(from)) {
            table.uniqueKeys.add(Scope.fold(to));
        }
    }

    private String existingName() {
        cursor.skipExistenceTest();
        return Scope.fold(cursor.columnName());
    }
}
