package io.bdrproxy.policy.ddl;

import io.bdrproxy.policy.lex.Token;
import io.bdrproxy.policy.lex.Token.Kind;
import java.util.Set;

/** Reads a CREATE, ALTER or DROP up to the kind of its object, and judges the kinds that need no more than a name. */
final class ObjectStatement {
    private static final Set<String> DATABASE_OPTIONS = Set.of("DEFAULT", "CHARACTER", "CHAR", "COLLATE", "READ");

    private final String verb;
    private final Cursor cursor;
    private final Scope scope;
    private final Modifiers modifiers;

    ObjectStatement(String verb, Cursor cursor, Scope scope) {
        this.verb = verb;
        this.cursor = cursor;
        this.scope = scope;
        this.modifiers = Modifiers.read(cursor);
    }

    Verdict classify() {
        // Nothing after the kind is read for an account: a quote there could make the lexer ask for the session's
        // mode, which a session with an expired password cannot answer.
        Token kind = cursor.next();
        String head = verb + (modifiers.replaces() ? " OR REPLACE " : " ") + kind.keyword();
        return switch (kind.keyword()) {
            case "USER", "ROLE" -> Rule.ACCOUNT.on(head);
            case "EVENT" -> Rule.EVENT.on(head);
            case "TABLESPACE", "SERVER", "INSTANCE" -> Rule.SERVER_OBJECT.on(head);
            case "LOGFILE", "RESOURCE" -> Rule.SERVER_OBJECT.on(head, "GROUP");
            case "REFERENCE" -> Rule.SERVER_OBJECT.on(verb, "SPATIAL REFERENCE SYSTEM");
            case "PREPARE" -> Verdict.NOT_DDL;
            case "DATABASE", "SCHEMA" -> database(head);
            case "TABLE", "TABLES" -> modifiers.temporary() ? Rule.TEMPORARY_TABLE.on(head) : table(head);
            case "SEQUENCE" -> modifiers.temporary() ? Rule.TEMPORARY_TABLE.on(head) : sequence(head);
            case "INDEX" -> index();
            case "VIEW" -> verb.equals("DROP") ? dropViews() : named(Rule.VIEW_OR_ROUTINE, head);
            case "PROCEDURE" -> named(Rule.VIEW_OR_ROUTINE, head);
            case "PACKAGE" -> named(Rule.VIEW_OR_ROUTINE, acceptBody(cursor) ? head + " BODY" : head);
            case "FUNCTION" -> function(head);
            case "TRIGGER" -> named(Rule.TRIGGER, head);
            default -> throw new NotUnderstood(kind);
        };
    }

    static boolean acceptBody(Cursor cursor) {
        return cursor.at("BODY") && !cursor.peek(1).is('.') && cursor.accept("BODY");
    }

    private Verdict named(Rule rule, String head) {
        cursor.skipExistenceTest();
        ObjectName object = scope.resolve(cursor);
        return scope.inSchema(object.schema(), rule.on(head, object.name()));
    }

    private Verdict database(String head) {
        cursor.skipExistenceTest();
        String schema = databaseName(verb, cursor, scope);
        Rule rule = switch (verb) {
            case "CREATE" -> modifiers.replaces() ? Rule.REPLACE : Rule.NEW_DATABASE;
            case "ALTER" -> Rule.ALTER_DATABASE;
            default -> Rule.DROP_DATABASE;
        };
        return scope.inSchema(schema, rule.on(head, schema));
    }

    static String databaseName(String verb, Cursor cursor, Scope scope) {
        return verb.equals("ALTER") && atDatabaseOption(cursor) ? scope.defaultSchema() : cursor.name();
    }

    /** COMMENT is not reserved, so only what follows tells it from a database's name. */
    private static boolean atDatabaseOption(Cursor cursor) {
        return cursor.atAny(DATABASE_OPTIONS)
                || cursor.peek(1).is('=')
                || cursor.peek(1).kind() == Kind.STRING;
    }

    private Verdict table(String head) {
        cursor.skipExistenceTest();
        if (verb.equals("DROP")) {
            return existingTables(Rule.DROP_TABLE, head);
        }
        ObjectName table = scope.resolve(cursor);
        if (verb.equals("ALTER")) {
            Verdict altered = new AlterTable(cursor, scope, table).classify();
            // Any copy of the table would leave out the rows that fail a check.
            return modifiers.words().contains("IGNORE") && altered.ddlClass() != DdlClass.NON_REPLICABLE
                    ? scope.onTable(table, Rule.IGNORED_ROWS.on("ALTER IGNORE TABLE", table.name()))
                    : altered;
        }
        if (scope.isSystem(table.schema())) {
            return Rule.SYSTEM_SCHEMA.on(head, table.name());
        }
        Verdict created = new CreateTable(cursor, scope, head + " " + table.name()).classify();
        return modifiers.replaces() ? Rule.REPLACE.on(head, table.name()).and(created) : created;
    }

    private Verdict sequence(String head) {
        if (verb.equals("CREATE")) {
            return named(Rule.SEQUENCE, head);
        }
        cursor.skipExistenceTest();
        return existingTables(verb.equals("DROP") ? Rule.DROP_TABLE : Rule.SEQUENCE, head);
    }

    private Verdict existingTables(Rule rule, String head) {
        Verdict verdict;
        do {
            ObjectName table = scope.resolve(cursor);
            verdict = scope.onTable(table, rule.on(head, table.name()));
        } while (!verdict.ddlClass().managed() && cursor.accept(','));
        return verdict;
    }

    private Verdict dropViews() {
        Verdict first = named(Rule.VIEW_OR_ROUTINE, "DROP VIEW");
        while (cursor.accept(',')) {
            if (named(Rule.VIEW_OR_ROUTINE, "DROP VIEW").ddlClass() != first.ddlClass()) {
                return Rule.MIXED_OBJECTS.on(first.clause());
            }
        }
        return first;
    }

    private Verdict function(String head) {
        cursor.skipExistenceTest();
        if (!cursor.peek(1).is('.') && cursor.peek().isName()) {
            // A stored function has its parameters before RETURNS. DROP looks among the loadable ones first.
            String name = cursor.peek().value();
            if (verb.equals("DROP")
                    ? scope.catalog().hasLoadableFunction(name)
                    : cursor.peek(1).is("RETURNS")) {
                return Rule.SERVER_OBJECT.on(head, name);
            }
        }
        return named(Rule.VIEW_OR_ROUTINE, head);
    }

    private Verdict index() {
        cursor.require(!verb.equals("ALTER"));
        cursor.skipExistenceTest();
        String name = cursor.name();
        Indexes.skipOptions(cursor);
        cursor.expect("ON");
        ObjectName table = scope.resolve(cursor);
        Verdict verdict;
        if (verb.equals("DROP")) {
            verdict = Indexes.change("DROP INDEX", name);
        } else {
            cursor.skipBrackets();
            verdict = modifiers.unique()
                    ? Rule.UNIQUE_KEY.on("CREATE UNIQUE INDEX", name)
                    : Rule.NEW_INDEX.on("CREATE INDEX", name);
            if (modifiers.replaces()) {
                verdict = verdict.and(Indexes.change("CREATE OR REPLACE INDEX", name));
            }
        }
        cursor.skipLockWait();
        Indexes.skipOptions(cursor);
        while (cursor.acceptOneOf("ALGORITHM", "LOCK")) {
            cursor.optionValue();
        }
        cursor.expectEnd();
        return scope.unlessPromoting(table, Set.of(), scope.onTable(table, verdict));
    }
}
