package io.bdrproxy.policy.ddl;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Judges the clauses of one ALTER TABLE that add, alter or redefine a column. */
final class ColumnClauses {
    private final Cursor cursor;
    private final Scope scope;
    private final Findings findings;
    private final Map<String, Column> added = new HashMap<>();
    private final Map<String, Expression> newDefaults = new HashMap<>();
    private final Set<String> droppedDefaults = new HashSet<>();
    private final Set<String> redefined = new HashSet<>();

    ColumnClauses(Cursor cursor, Scope scope, Findings findings) {
        this.cursor = cursor;
        this.scope = scope;
        this.findings = findings;
    }

    Set<String> droppedDefaults() {
        return droppedDefaults;
    }

    void add() {
        Column column = ColumnReader.read(cursor);
        position();
        added.put(Scope.fold(column.name()), column);
        judgeAddition(column, column.defaultValue());
    }

    void alter(String name) {
        if (cursor.accept("SET", "DEFAULT")) {
            cursor.require(newDefaults.put(Scope.fold(name), Expression.readDefault(cursor)) == null);
        } else if (cursor.accept("DROP", "DEFAULT")) {
            droppedDefaults.add(Scope.fold(name));
        } else {
            cursor.require(cursor.accept("SET", "VISIBLE") || cursor.accept("SET", "INVISIBLE"));
        }
        findings.add(Rule.COLUMN_METADATA.on("ALTER COLUMN", name));
    }

    /** Reads a MODIFY or a CHANGE. */
    void redefine() {
        String verb = cursor.next().keyword();
        cursor.accept("COLUMN");
        cursor.skipExistenceTest();
        String from = verb.equals("CHANGE") ? cursor.columnName() : null;
        Column column = ColumnReader.read(cursor);
        String follows = position();
        String clause = verb + " COLUMN " + (from == null ? column.name() : from);
        Rule constraint = column.constraint();
        if (from != null && !Scope.fold(from).equals(Scope.fold(column.name()))) {
            findings.add(Rule.RENAME_COLUMN.on(clause));
        } else if (constraint != null && !(constraint == Rule.CHECK && scope.mariaDb())) {
            // MariaDB keeps a column's check with the column, so there it is compared; MySQL would add another.
            findings.add(constraint.on(clause));
        } else if (redefined.add(Scope.fold(column.name()))) {
            findings.ask(
                    new Redefinition(column, follows, scope)::keepsStoredValues,
                    Rule.COLUMN_METADATA.on(clause),
                    Rule.REDEFINE_COLUMN.on(clause));
        } else {
            findings.add(Rule.REDEFINE_COLUMN.on(clause));
        }
        if (constraint == Rule.VERSIONING) {
            findings.add(constraint.on(clause));
        } else if (varies(column)) {
            findings.add(Rule.VARYING_GENERATED_COLUMN.on(clause));
        }
    }

    /** The server itself insists on determinism, except for MariaDB's virtual columns. */
    private boolean varies(Column column) {
        return scope.mariaDb()
                && column.generation() != null
                && !column.materialized()
                && !column.generation().isDeterministic();
    }

    /** MariaDB fills a new column with the default that another clause of the same statement gives it. */
    void finish() {
        added.forEach((name, column) -> {
            if (newDefaults.containsKey(name)) {
                judgeAddition(column, newDefaults.get(name));
            }
            if (droppedDefaults.contains(name)) {
                judgeAddition(column, null);
            }
        });
    }

    /** The column that this one is to follow: null to stay where it is, or the empty name to come first. */
    private @Nullable String position() {
        if (cursor.accept("FIRST")) {
            return StoredTable.NO_COLUMN;
        }
        return cursor.accept("AFTER") ? cursor.name() : null;
    }

    private void judgeAddition(Column column, @Nullable Expression defaultValue) {
        if (column.constraint() != null && !column.autoIncrement()) {
            findings.add(column.constraint().on("ADD COLUMN", column.name()));
        }
        findings.add(additionRule(column, defaultValue).on("ADD COLUMN", column.name()));
    }

    private Rule additionRule(Column column, @Nullable Expression defaultValue) {
        if (column.autoIncrement()) {
            return Rule.NUMBERED_COLUMN;
        }

        boolean required = column.nullability() == Column.Nullability.NOT_NULL;
        if (column.generation() != null) {
            if (varies(column)) {
                return Rule.VARYING_GENERATED_COLUMN;
            }
            return required ? Rule.REQUIRED_GENERATED_COLUMN : Rule.NEW_COLUMN;
        }
        if (defaultValue != null && !defaultValue.isNull()) {
            return defaultRule(defaultValue);
        }
        if (required) {
            return Rule.REQUIRED_COLUMN;
        }
        return column.isImplicitlyRequired(scope.session()) ? Rule.REQUIRED_TIMESTAMP : Rule.NEW_COLUMN;
    }

    static Rule defaultRule(Expression value) {
        if (value.isCurrentTimestamp()) {
            return Rule.NEW_COLUMN;
        }
        if (!value.isDeterministic()) {
            return Rule.VARYING_DEFAULT;
        }
        return switch (ColumnReferences.in(value)) {
            case NONE -> Rule.NEW_COLUMN;
            case SOME -> Rule.DEFAULT_FROM_COLUMN;
            case UNKNOWN -> Rule.OVERSIZED_DEFAULT;
        };
    }
}
