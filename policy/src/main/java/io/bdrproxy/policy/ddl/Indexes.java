package io.bdrproxy.policy.ddl;

import java.util.Set;

/** The grammar and the rules of keys, indexes and constraints. */
final class Indexes {
    private static final Set<String> PLAIN = Set.of("INDEX", "KEY", "FULLTEXT", "SPATIAL");
    private static final Set<String> CONSTRAINTS = Set.of("PRIMARY", "UNIQUE", "FOREIGN", "CHECK");
    private static final int MARIADB_RESERVES_VECTOR = 110700;

    private Indexes() {}

    static boolean atIndex(Cursor cursor) {
        var server = cursor.peek().source().dialect().server();
        return cursor.atAny(PLAIN)
                || (cursor.at("VECTOR") && server.mariaDb() && server.id() >= MARIADB_RESERVES_VECTOR);
    }

    static boolean atConstraint(Cursor cursor) {
        return cursor.at("CONSTRAINT") || cursor.atAny(CONSTRAINTS);
    }

    static Verdict addIndex(Cursor cursor) {
        cursor.next();
        cursor.acceptOneOf("INDEX", "KEY");
        cursor.skipExistenceTest();
        String name = cursor.peek().is('(') || cursor.at("USING") ? "" : " " + cursor.columnName();
        skipOptions(cursor);
        cursor.skipBrackets();
        skipOptions(cursor);
        return Rule.NEW_INDEX.on("ADD INDEX" + name);
    }

    static Verdict addConstraint(Cursor cursor) {
        String name = "";
        if (cursor.accept("CONSTRAINT")) {
            cursor.skipExistenceTest();
            name = cursor.atAny(CONSTRAINTS) ? "" : " " + cursor.columnName();
        }
        Verdict verdict = switch (cursor.peek().keyword()) {
            case "PRIMARY" -> Rule.PRIMARY_KEY.on("ADD PRIMARY KEY");
            case "UNIQUE" -> Rule.UNIQUE_KEY.on("ADD UNIQUE KEY" + name);
            case "FOREIGN" -> Rule.FOREIGN_KEY.on("ADD FOREIGN KEY" + name);
            case "CHECK" -> Rule.CHECK.on("ADD CHECK" + name);
            default -> throw cursor.notUnderstood();
        };
        cursor.skipItem();
        return verdict;
    }

    /** Dropping, renaming or hiding an index. The primary key is the index named PRIMARY. */
    static Verdict change(String keywords, String name) {
        return (Scope.fold(name).equals("primary") ? Rule.PRIMARY_KEY : Rule.INDEX_CHANGE).on(keywords, name);
    }

    static void skipOptions(Cursor cursor) {
        while (true) {
            if (cursor.acceptOneOf(
                            "USING",
                            "TYPE",
                            "COMMENT",
                            "KEY_BLOCK_SIZE",
                            "ENGINE_ATTRIBUTE",
                            "SECONDARY_ENGINE_ATTRIBUTE")
                    || cursor.accept("WITH", "PARSER")) {
                cursor.optionValue();
            } else if (cursor.peek().isName() && cursor.peek(1).is('=')) {
                // MariaDB lets an engine define options of its own.
                cursor.next();
                cursor.optionValue();
            } else if (!acceptVisibility(cursor)) {
                return;
            }
        }
    }

    static boolean acceptVisibility(Cursor cursor) {
        return cursor.acceptOneOf("VISIBLE", "INVISIBLE", "IGNORED") || cursor.accept("NOT", "IGNORED");
    }
}
