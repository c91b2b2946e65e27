package io.bdrproxy.policy.ddl;

import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.lex.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads no more of a statement than it takes to name its objects, so clauses that we do not know are no obstacle. */
final class SubjectReader {
    static final Set<String> WRITES = Words.of("INSERT REPLACE UPDATE DELETE");

    private static final Set<String> DML_MODIFIERS = Words.of("LOW_PRIORITY HIGH_PRIORITY DELAYED QUICK IGNORE");

    private final Sql statement;
    private final Cursor cursor;
    private final Scope scope;
    private final List<ObjectName> objects = new ArrayList<>();
    private String type = "";
    private String modifiers = "";
    private @Nullable ObjectName related;
    private @Nullable Token rest;

    SubjectReader(Sql statement, String schema) {
        this.statement = statement;
        this.cursor = new Cursor(statement);
        this.scope = new Offline(schema).scope(statement);
    }

    Subject read() {
        String verb = cursor.next().keyword();
        try {
            read(verb);
            Sql remainder = (rest == null ? cursor.peek() : rest).through(statement.end());
            return new Subject(verb, type, List.copyOf(objects), Optional.ofNullable(related), modifiers, remainder);
        } catch (NotUnderstood e) {
            return new Subject(verb, type, List.of(), Optional.empty(), "", statement);
        }
    }

    private void read(String verb) {
        switch (verb) {
            case "CREATE", "ALTER", "DROP" -> object(verb);
            case "RENAME" -> rename();
            case "TRUNCATE", "IMPORT" -> {
                type = Subject.TABLE;
                cursor.require(verb.equals("TRUNCATE"));
                cursor.accept("TABLE");
                name();
            }
            default -> {
                if (WRITES.contains(verb)) {
                    rows(verb);
                }
            }
        }
    }

    private void object(String verb) {
        type = "OBJECT";
        modifiers = String.join(" ", Modifiers.read(cursor).words());
        String kind = cursor.next().keyword();
        if (kind.equals("PACKAGE") && ObjectStatement.acceptBody(cursor)) {
            modifiers += "BODY";
        }
        cursor.skipExistenceTest();
        switch (kind) {
            case "DATABASE", "SCHEMA" -> {
                type = Subject.DATABASE;
                objects.add(new ObjectName(ObjectStatement.databaseName(verb, cursor, scope), ""));
            }
            case "TABLE", "TABLES", "SEQUENCE" -> {
                type = Subject.TABLE;
                names(verb);
                if (verb.equals("ALTER")) {
                    otherTables();
                } else if (verb.equals("CREATE")) {
                    like();
                }
            }
            case "INDEX" -> {
                type = Subject.TABLE;
                rest = cursor.peek();
                modifiers += "INDEX";
                cursor.name();
                Indexes.skipOptions(cursor);
                cursor.expect("ON");
                name();
            }
            case "TRIGGER" -> trigger(verb);
            case "VIEW", "PROCEDURE", "FUNCTION", "PACKAGE", "LIBRARY" -> {
                type = kind;
                names(verb);
            }
            default -> throw cursor.notUnderstood();
        }
    }

    private void names(String verb) {
        do {
            name();
        } while (verb.equals("DROP") && cursor.accept(','));
        if (verb.equals("DROP")) {
            cursor.skipLockWait();
            cursor.acceptOneOf("RESTRICT", "CASCADE");
        }
    }

    private void name() {
        objects.add(scope.resolve(cursor));
    }

    private void like() {
        if (cursor.peek().is('(') && cursor.peek(1).is("LIKE")) {
            cursor.next();
        }
        if (cursor.accept("LIKE")) {
            related = scope.resolve(cursor);
            cursor.accept(')');
        }
    }

    /** The table's new name, or the table that trades rows with a partition. Both words are reserved. */
    private void otherTables() {
        rest = cursor.peek();
        for (boolean inName = false; !cursor.atEnd(); ) {
            Token token = cursor.next();
            if (!inName && token.is("TABLE") && cursor.peek().isName()) {
                name();
            } else if (!inName && token.is("RENAME") && !cursor.acceptOneOf("COLUMN", "INDEX", "KEY")) {
                if (!cursor.acceptOneOf("TO", "AS")) {
                    cursor.accept('=');
                }
                name();
            }
            inName = token.is('.');
        }
    }

    /** A trigger lives in its table's schema. */
    private void trigger(String verb) {
        type = Subject.TRIGGER;
        name();
        if (verb.equals("CREATE")) {
            rest = cursor.peek();
            while (!cursor.accept("ON")) {
                cursor.take();
            }
            related = new ObjectName(
                    objects.getFirst().schema(), scope.resolve(cursor).name());
        }
    }

    private void rename() {
        type = Subject.TABLE;
        cursor.require(cursor.acceptOneOf("TABLE", "TABLES"));
        cursor.skipExistenceTest();
        do {
            name();
            cursor.skipLockWait();
            cursor.expect("TO");
            name();
        } while (cursor.accept(','));
    }

    /** Of an UPDATE or a DELETE over several tables, no table is named. */
    private void rows(String verb) {
        type = Subject.ROWS;
        while (cursor.atAny(DML_MODIFIERS) && !cursor.peek(1).is('.')) {
            cursor.next();
        }
        if (verb.equals("DELETE")) {
            cursor.expect("FROM");
        } else {
            cursor.accept("INTO");
        }
        name();
        if (verb.equals("UPDATE") || verb.equals("DELETE")) {
            if (cursor.accept("PARTITION")) {
                cursor.skipBrackets();
            }
            if (!afterTables()) {
                cursor.accept("AS");
                cursor.name();
                cursor.require(afterTables());
            }
        }
    }

    private boolean afterTables() {
        return cursor.atEnd() || cursor.atAny(Set.of("SET", "WHERE", "ORDER", "LIMIT", "RETURNING"));
    }
}
