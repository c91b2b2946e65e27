package io.bdrproxy.policy.ddl;

import io.bdrproxy.policy.lex.Token;
import java.util.Set;
import java.util.TreeSet;

/** The words between a CREATE, ALTER or DROP and the kind of its object, without the DEFINER. */
record Modifiers(boolean replaces, Set<String> words) {
    private static final Set<String> FLAGS = Words.of("""
            TEMPORARY UNIQUE ONLINE IGNORE FULLTEXT SPATIAL VECTOR AGGREGATE UNDO JSON RELATIONAL DUALITY""");

    static Modifiers read(Cursor cursor) {
        boolean replaces = cursor.accept("OR", "REPLACE");
        Set<String> words = new TreeSet<>();
        while (true) {
            if (cursor.atAny(FLAGS)) {
                words.add(cursor.next().keyword());
            } else if (cursor.accept("DEFINER")) {
                skipDefiner(cursor);
            } else if (cursor.accept("ALGORITHM") || cursor.accept("SQL", "SECURITY")) {
                words.add("=" + Scope.fold(cursor.optionValue()));
            } else {
                // A server spells out these defaults of a view when it logs one.
                words.removeAll(Set.of("=undefined", "=definer"));
                return new Modifiers(replaces, words);
            }
        }
    }

    boolean temporary() {
        return words.contains("TEMPORARY");
    }

    boolean unique() {
        return words.contains("UNIQUE");
    }

    private static void skipDefiner(Cursor cursor) {
        cursor.optionValue();
        if (cursor.peek().is('(')) {
            cursor.skipBrackets();
        } else if (cursor.peek().is('@')) {
            // A bare host such as 10.0.0.1 is several tokens with nothing between them.
            Token last = cursor.next();
            while (cursor.peek().start() == last.end()
                    && (last.kind() == Token.Kind.SYMBOL || cursor.peek().is('.'))) {
                last = cursor.take();
            }
        }
    }
}
