package io.bdrproxy.policy.ddl;

import java.util.HashSet;
import java.util.Set;

/** Judges a RENAME TABLE, whose pairs take effect one after another. */
final class RenameTable {
    private RenameTable() {}

    static Verdict classify(Cursor cursor, Scope scope) {
        cursor.require(cursor.acceptOneOf("TABLE", "TABLES"));
        cursor.skipExistenceTest();
        Set<ObjectName> nowTemporary = new HashSet<>();
        Set<String> vacated = new HashSet<>();
        Verdict verdict;
        do {
            ObjectName from = scope.resolve(cursor);
            cursor.skipLockWait();
            cursor.expect("TO");
            ObjectName to = scope.resolve(cursor);
            // Folded, since the server may ignore letter case; at worst a temporary table passes for a permanent one.
            boolean firstMention = vacated.add(Scope.fold(from.quoted()));
            // MySQL looks past a temporary table here, and renames the permanent one that it hides.
            if (scope.mariaDb() && (nowTemporary.remove(from) || (firstMention && scope.isTemporary(from)))) {
                nowTemporary.add(to);
                verdict = Rule.TEMPORARY_TABLE.on("RENAME TABLE", from.name());
            } else {
                nowTemporary.clear();
                Verdict rename = Rule.RENAME_TABLE.on("RENAME TABLE", from.name());
                verdict = scope.inSchema(from.schema(), rename).and(scope.inSchema(to.schema(), rename));
            }
        } while (!verdict.ddlClass().managed() && cursor.accept(','));
        return verdict;
    }
}
