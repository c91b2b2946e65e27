package io.bdrproxy.policy.ddl;

/** Judges the clauses of an ALTER TABLE that concern partitions. Each of them ends the statement. */
final class PartitionClauses {
    private final Cursor cursor;
    private final Scope scope;
    private final Findings findings;
    private boolean onlyRead;

    PartitionClauses(Cursor cursor, Scope scope, Findings findings) {
        this.cursor = cursor;
        this.scope = scope;
        this.findings = findings;
    }

    /** Whether the statement was an ANALYZE or a CHECK in the form of an ALTER TABLE. */
    boolean onlyRead() {
        return onlyRead;
    }

    /** Reads such a clause, if one comes next. */
    boolean read() {
        if (cursor.at("PARTITION", "BY") || cursor.at("REMOVE", "PARTITIONING")) {
            findings.add(
                    Rule.REPARTITION.on(cursor.next().keyword(), cursor.next().keyword()));
            cursor.skipToEnd();
        } else if (cursor.accept("CONVERT", "TABLE")) {
            movesRows(Rule.TABLE_TO_PARTITION.on("CONVERT TABLE"));
        } else if (cursor.peek(1).is("PARTITION")) {
            return operation(cursor.peek().keyword());
        } else {
            return false;
        }
        return true;
    }

    private boolean operation(String verb) {
        String clause = verb + " PARTITION";
        switch (verb) {
            case "ADD" -> {
                cursor.expect(verb, "PARTITION");
                findings.add(addition().on(clause));
            }
            case "EXCHANGE", "CONVERT" -> {
                cursor.expect(verb, "PARTITION");
                cursor.name();
                cursor.expect(verb.equals("EXCHANGE") ? "WITH" : "TO", "TABLE");
                movesRows(Rule.PARTITION_ROWS.on(clause));
            }
            case "DROP", "TRUNCATE" -> findings.add(Rule.PARTITION_ROWS.on(clause));
            case "COALESCE", "REORGANIZE" -> findings.add(Rule.REPARTITION.on(clause));
            case "OPTIMIZE", "REBUILD", "REPAIR", "SECONDARY_LOAD", "SECONDARY_UNLOAD" ->
                findings.add(Rule.MAINTENANCE.on(clause));
            case "ANALYZE", "CHECK" -> onlyRead = true;
            default -> {
                return false;
            }
        }
        // The servers' grammars allow no other clause after these, and the commas that follow separate partitions.
        cursor.skipToEnd();
        return true;
    }

    private void movesRows(Verdict verdict) {
        findings.add(verdict, scope.resolve(cursor), scope);
        cursor.skipToEnd();
    }

    /** The server takes VALUES, and MariaDB's DEFAULT, only for a RANGE or a LIST table. */
    private Rule addition() {
        cursor.skipExistenceTest();
        if (cursor.acceptOneOf("NO_WRITE_TO_BINLOG", "LOCAL")) {
            return Rule.UNLOGGED_PARTITION;
        }
        if (!cursor.accept('(')) {
            return Rule.REPARTITION;
        }
        do {
            cursor.accept("PARTITION");
            cursor.name();
            if (!cursor.acceptOneOf("VALUES", "DEFAULT")) {
                return Rule.REPARTITION;
            }
            cursor.skipItem();
        } while (cursor.accept(','));
        cursor.expect(')');
        cursor.require(cursor.atEnd());
        return Rule.NEW_PARTITION;
    }
}
