package io.bdrproxy.policy.ddl;

import io.bdrproxy.policy.lex.Sql;
import java.util.Set;

/** Gives one statement its class. It holds no state, so threads may share it. */
public final class Classifier {
    private final Catalog catalog;

    public Classifier(Catalog catalog) {
        this.catalog = catalog;
    }

    /**
     * Judges the statement itself, and nothing that it holds or calls: {@code CALL} and {@code PREPARE} are not DDL.
     *
     * @throws Catalog.UnavailableException if the answer depends on the server, and it cannot be asked
     */
    public Verdict classify(Sql statement, SessionFacts session) {
        var cursor = new Cursor(statement);
        String verb = cursor.next().keyword();
        try {
            var scope = new Scope(statement.dialect(), session, catalog);
            Verdict verdict = classify(verb, cursor, scope);
            return verdict.canBeCoordinated()
                    ? new Footprint(statement, scope.defaultSchema()).limit(verdict)
                    : verdict;
        } catch (NotUnderstood e) {
            return e.verdict(verb);
        }
    }

    private static Verdict classify(String verb, Cursor cursor, Scope scope) {
        return switch (verb) {
            case "CREATE", "ALTER", "DROP" -> new ObjectStatement(verb, cursor, scope).classify();
            case "RENAME" -> cursor.at("USER") ? Rule.ACCOUNT.on("RENAME USER") : RenameTable.classify(cursor, scope);
            case "TRUNCATE" -> {
                cursor.accept("TABLE");
                ObjectName table = scope.resolve(cursor);
                yield scope.onTable(table, Rule.TRUNCATE.on("TRUNCATE TABLE", table.name()));
            }
            case "GRANT", "REVOKE" -> Rule.ACCOUNT.on(verb);
            case "SET" ->
                cursor.at("PASSWORD") || cursor.at("DEFAULT", "ROLE")
                        ? Rule.ACCOUNT.on(cursor.at("PASSWORD") ? "SET PASSWORD" : "SET DEFAULT ROLE")
                        : Verdict.NOT_DDL;
            case "INSTALL", "UNINSTALL" -> Rule.SERVER_OBJECT.on(verb);
            case "OPTIMIZE" -> optimize(cursor, scope);
            case "REPAIR" -> Rule.MAINTENANCE.on("REPAIR TABLE");
            case "IMPORT" -> Rule.DATA_FILES.on("IMPORT TABLE");
            default -> Verdict.NOT_DDL;
        };
    }

    /** InnoDB does it by defining each table anew. */
    private static Verdict optimize(Cursor cursor, Scope scope) {
        Verdict verdict = Rule.MAINTENANCE.on("OPTIMIZE TABLE");
        cursor.acceptOneOf("NO_WRITE_TO_BINLOG", "LOCAL");
        cursor.require(cursor.acceptOneOf("TABLE", "TABLES"));
        do {
            verdict = scope.unlessPromoting(scope.resolve(cursor), Set.of(), verdict);
        } while (cursor.accept(','));
        return verdict.uncoordinated();
    }
}
