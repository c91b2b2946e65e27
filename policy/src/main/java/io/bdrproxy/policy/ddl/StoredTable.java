package io.bdrproxy.policy.ddl;

import io.bdrproxy.policy.lex.CharacterSet;
import io.bdrproxy.policy.lex.Dialect;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.lex.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A table as the server describes it, read with the same grammar as a user's statement. */
final class StoredTable {
    /** What the first column follows. */
    static final String NO_COLUMN = "";

    private final Catalog.Description description;
    private final Map<String, Column> columns = new LinkedHashMap<>();
    private final Map<String, String> predecessors = new HashMap<>();
    private final Set<String> primaryKey = new HashSet<>();
    private final Set<String> uniqueKeys = new HashSet<>();
    private final Set<String> otherConstraints = new HashSet<>();
    private final List<TableOption> options = new ArrayList<>();
    private String lastColumn = NO_COLUMN;

    private StoredTable(Catalog.Description description) {
        this.description = description;
    }

    /** Empty if the description is not understood. */
    static Optional<StoredTable> read(Catalog.Description description, ServerVersion server) {
        var cursor =
                new Cursor(Sql.of(description.createStatement(), new Dialect.Fixed(server, "", CharacterSet.UTF8MB4)));
        var table = new StoredTable(description);
        try {
            table.read(cursor);
            return Optional.of(table);
        } catch (NotUnderstood e) {
            return Optional.empty();
        }
    }

    private void read(Cursor cursor) {
        cursor.expect("CREATE");
        cursor.accept("TEMPORARY");
        cursor.expect("TABLE");
        cursor.name();
        cursor.expect('(');
        do {
            if (Indexes.atConstraint(cursor)) {
                constraint(cursor);
            } else if (!Indexes.atIndex(cursor) && !cursor.at("PERIOD", "FOR")) {
                column(cursor);
            }
            cursor.skipItem();
        } while (cursor.accept(','));
        cursor.expect(')');
        options.addAll(TableOption.readAll(cursor));
    }

    /** A column with a part that we do not know is left out, so that no redefinition of it passes. */
    private void column(Cursor cursor) {
        Token first = cursor.peek();
        String name = Scope.fold(first.value());
        predecessors.put(name, lastColumn);
        lastColumn = name;
        cursor.skipItem();
        var definition = new Cursor(first.through(cursor.peek().start()));
        try {
            Column column = ColumnReader.read(definition);
            definition.expectEnd();
            columns.put(name, column);
        } catch (NotUnderstood e) {
            columns.remove(name);
        }
    }

    private void constraint(Cursor cursor) {
        if (cursor.accept("PRIMARY", "KEY")) {
            Indexes.skipOptions(cursor);
            cursor.expect('(');
            do {
                primaryKey.add(Scope.fold(cursor.name()));
                cursor.skipItem();
            } while (cursor.accept(','));
            cursor.expect(')');
        } else if (cursor.accept("UNIQUE", "KEY")) {
            uniqueKeys.add(Scope.fold(cursor.name()));
        } else if (cursor.accept("CONSTRAINT")) {
            otherConstraints.add(Scope.fold(cursor.name()));
        }
    }

    boolean hasEngine(String engine) {
        return option(TableOption.ENGINE)
                .map(TableOption::engineName)
                .equals(Optional.of(TableOption.engineName(engine)));
    }

    boolean isInnoDbTable() {
        return hasEngine("InnoDB") && options.stream().noneMatch(TableOption::makesSequence);
    }

    Optional<String> option(String name) {
        return options.stream()
                .filter(option -> option.name().equals(name))
                .map(TableOption::value)
                .findFirst();
    }

    /** Whether a constraint of this name is a unique key, and shares the name with no check or foreign key. */
    boolean isOnlyUniqueKey(String name) {
        return uniqueKeys.contains(Scope.fold(name)) && !otherConstraints.contains(Scope.fold(name));
    }

    Optional<Column> column(String name) {
        return Optional.ofNullable(columns.get(Scope.fold(name)));
    }

    Optional<Column> firstTimestamp() {
        return columns.values().stream().filter(Column::isTimestamp).findFirst();
    }

    List<Column> columns() {
        return List.copyOf(columns.values());
    }

    /** For a binary ENUM, MySQL names the collation in a temporary table and none in a permanent one. */
    String collation(Column column) {
        return description.collations().getOrDefault(column.name(), "binary");
    }

    boolean inPrimaryKey(Column column) {
        return primaryKey.contains(Scope.fold(column.name()));
    }

    boolean follows(Column column, String predecessor) {
        return Scope.fold(predecessor).equals(predecessors.get(Scope.fold(column.name())));
    }
}
