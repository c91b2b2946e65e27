package io.bdrproxy.policy.ddl;

import java.util.List;

/** Judges an ALTER TABLE by its most restricted clause. Every clause must be read to its end. */
final class AlterTable {
    private final Cursor cursor;
    private final Scope scope;
    private final ObjectName table;
    private final Findings findings = new Findings();
    private final ColumnClauses columns;
    private final PartitionClauses partitions;

    AlterTable(Cursor cursor, Scope scope, ObjectName table) {
        this.cursor = cursor;
        this.scope = scope;
        this.table = table;
        this.columns = new ColumnClauses(cursor, scope, findings);
        this.partitions = new PartitionClauses(cursor, scope, findings);
    }

    Verdict classify() {
        cursor.skipLockWait();
        // A dump has these around the rows of every table, and they define nothing anew.
        boolean onlyKeys = (cursor.at("DISABLE", "KEYS") || cursor.at("ENABLE", "KEYS"))
                && !cursor.peek(2).is(',');
        if (!cursor.atEnd()) {
            do {
                clause();
            } while (cursor.accept(','));
        }
        // Partitioning follows the last clause with no comma.
        partitions.read();
        cursor.expectEnd();
        columns.finish();
        if (!partitions.onlyRead()) {
            findings.add(Rule.MAINTENANCE.on("ALTER TABLE", table.name()));
        }
        Verdict verdict = findings.conclude(table, scope);
        return onlyKeys || partitions.onlyRead()
                ? verdict
                : scope.unlessPromoting(table, columns.droppedDefaults(), verdict);
    }

    private void clause() {
        if (partitions.read()) {
            return;
        }
        if (cursor.accept("ADD")) {
            add();
        } else if (cursor.accept("DROP")) {
            drop();
        } else if (cursor.accept("ALTER")) {
            alter();
        } else if (cursor.accept("RENAME")) {
            rename();
        } else if (cursor.at("MODIFY") || cursor.at("CHANGE")) {
            columns.redefine();
        } else if (cursor.accept("CONVERT", "TO")) {
            skipClause(Rule.CHARACTER_SET.on("CONVERT TO CHARACTER SET"));
        } else if (cursor.at("DISCARD") || cursor.at("IMPORT")) {
            findings.add(Rule.DATA_FILES.on(cursor.next().keyword(), "TABLESPACE"));
            cursor.skipToEnd();
        } else if (!maintenance()) {
            options();
        }
    }

    private void add() {
        if (cursor.at("SYSTEM", "VERSIONING")) {
            skipClause(Rule.VERSIONING.on("ADD SYSTEM VERSIONING"));
            return;
        }
        boolean saysColumn = cursor.accept("COLUMN");
        cursor.skipExistenceTest();
        if (cursor.accept('(')) {
            do {
                addElement();
            } while (cursor.accept(','));
            cursor.expect(')');
        } else if (saysColumn) {
            columns.add();
        } else {
            addElement();
        }
    }

    private void addElement() {
        if (Indexes.atIndex(cursor)) {
            findings.add(Indexes.addIndex(cursor));
        } else if (Indexes.atConstraint(cursor)) {
            findings.add(Indexes.addConstraint(cursor));
        } else if (atPeriod()) {
            skipClause(Rule.VERSIONING.on("ADD PERIOD"));
        } else {
            columns.add();
        }
    }

    private boolean atPeriod() {
        return cursor.at("PERIOD", "FOR") || cursor.at("PERIOD", "IF");
    }

    private void drop() {
        if (cursor.acceptOneOf("INDEX", "KEY")) {
            findings.add(Indexes.change("DROP INDEX", existingName()));
        } else if (cursor.accept("PRIMARY", "KEY")) {
            findings.add(Rule.PRIMARY_KEY.on("DROP PRIMARY KEY"));
        } else if (cursor.accept("FOREIGN", "KEY")) {
            findings.add(Rule.FOREIGN_KEY.on("DROP FOREIGN KEY", existingName()));
        } else if (cursor.accept("CHECK")) {
            findings.add(Rule.CHECK.on("DROP CHECK", existingName()));
        } else if (cursor.accept("CONSTRAINT")) {
            String name = existingName();
            findings.ask(
                    stored -> stored.isOnlyUniqueKey(name),
                    Rule.INDEX_CHANGE.on("DROP CONSTRAINT", name),
                    Rule.DROP_CONSTRAINT.on("DROP CONSTRAINT", name));
        } else if (cursor.at("SYSTEM", "VERSIONING") || atPeriod()) {
            skipClause(Rule.VERSIONING.on(atPeriod() ? "DROP PERIOD" : "DROP SYSTEM VERSIONING"));
        } else {
            cursor.accept("COLUMN");
            skipClause(Rule.DROP_COLUMN.on("DROP COLUMN", existingName()));
        }
    }

    private void alter() {
        if (cursor.acceptOneOf("INDEX", "KEY")) {
            findings.add(Indexes.change("ALTER INDEX", existingName()));
            cursor.require(Indexes.acceptVisibility(cursor));
        } else if (cursor.acceptOneOf("CHECK", "CONSTRAINT")) {
            skipClause(Rule.CHECK.on("ALTER CHECK", existingName()));
        } else {
            cursor.accept("COLUMN");
            columns.alter(existingName());
        }
    }

    private void rename() {
        if (cursor.accept("COLUMN")) {
            String from = existingName();
            cursor.expect("TO");
            boolean sameName = Scope.fold(from).equals(Scope.fold(cursor.columnName()));
            findings.add((sameName ? Rule.COLUMN_METADATA : Rule.RENAME_COLUMN).on("RENAME COLUMN", from));
        } else if (cursor.acceptOneOf("INDEX", "KEY")) {
            findings.add(Indexes.change("RENAME INDEX", existingName()));
            cursor.expect("TO");
            findings.add(Indexes.change("RENAME INDEX ... TO", cursor.columnName()));
        } else {
            if (!cursor.acceptOneOf("TO", "AS")) {
                cursor.accept('=');
            }
            ObjectName target = scope.resolve(cursor);
            findings.add(Rule.RENAME_TABLE.on("RENAME TO", target.name()), target, scope);
        }
    }

    /** Clauses that only say how the server is to do the work, or that rebuild the table as it is. */
    private boolean maintenance() {
        if (cursor.acceptOneOf("ALGORITHM", "LOCK")) {
            cursor.optionValue();
            return true;
        }
        if (cursor.accept("ORDER", "BY")) {
            do {
                cursor.columnName();
                cursor.acceptOneOf("ASC", "DESC");
            } while (cursor.accept(','));
            return true;
        }
        return cursor.acceptOneOf("FORCE", "SECONDARY_LOAD", "SECONDARY_UNLOAD")
                || cursor.accept("ENABLE", "KEYS")
                || cursor.accept("DISABLE", "KEYS")
                || cursor.accept("WITH", "VALIDATION")
                || cursor.accept("WITHOUT", "VALIDATION");
    }

    private void options() {
        List<TableOption> options = TableOption.readAll(cursor);
        cursor.require(!options.isEmpty());
        for (TableOption option : options) {
            if (option.name().equals(TableOption.ENGINE)) {
                findings.ask(
                        stored -> stored.hasEngine(option.value()),
                        Rule.MAINTENANCE.on(option.name()),
                        (TableOption.isInnoDb(option.value()) ? Rule.TO_INNODB : Rule.CHANGE_ENGINE).on(option.name()));
            } else {
                findings.add(ruleFor(option).on(option.name()));
            }
        }
    }

    private static Rule ruleFor(TableOption option) {
        return switch (option.name()) {
            case "COMMENT" -> Rule.TABLE_COMMENT;
            case "STATS_AUTO_RECALC", "STATS_PERSISTENT", "STATS_SAMPLE_PAGES" -> Rule.STATISTICS;
            case "TABLESPACE", "STORAGE", "AUTOEXTEND_SIZE", "DIRECTORY" -> Rule.PLACEMENT;
            case "AUTO_INCREMENT" -> Rule.AUTO_INCREMENT;
            case TableOption.CHARACTER_SET, TableOption.COLLATE -> Rule.CHARACTER_SET;
            case "ROW_FORMAT", "KEY_BLOCK_SIZE" -> Rule.ROW_FORMAT;
            case "SEQUENCE" -> Rule.SEQUENCE;
            case TableOption.VERSIONING -> Rule.VERSIONING;
            default -> Rule.TABLE_OPTION;
        };
    }

    private String existingName() {
        cursor.skipExistenceTest();
        return cursor.columnName();
    }

    /** Nothing in the rest of a non-replicable clause could make the verdict worse. */
    private void skipClause(Verdict verdict) {
        findings.add(verdict);
        cursor.skipItem();
    }
}
