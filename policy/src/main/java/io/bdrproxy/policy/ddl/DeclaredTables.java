package io.bdrproxy.policy.ddl;

import io.bdrproxy.policy.lex.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** The tables that a series of statements has defined, followed with no server. */
public final class DeclaredTables {
    /** Stands for the session's default schema when nobody has named it. No real schema ends in a space. */
    public static final String UNNAMED_SCHEMA = "(default) ";

    private final Map<ObjectName, DeclaredTable> permanent = new HashMap<>();
    private final Map<ObjectName, DeclaredTable> temporary = new HashMap<>();
    private final Map<String, Collation> databases = new HashMap<>();

    public boolean isTemporary(ObjectName table) {
        return temporary.containsKey(table);
    }

    public void endSession() {
        temporary.clear();
    }

    /** Notes that the tables with these names, in any schema, may have been changed unseen. */
    public void loseTrackOf(Predicate<String> names) {
        permanent.forEach((name, table) -> table.followed &= !names.test(name.name()));
    }

    Optional<DeclaredTable> find(ObjectName table) {
        return Optional.ofNullable(permanent.get(table));
    }

    /** Takes the statement to have run. */
    public void apply(Sql statement, SessionFacts session) {
        var cursor = new Cursor(statement);
        var scope = new Scope(statement.dialect(), session, new Offline(""));
        String verb = cursor.next().keyword();
        try {
            if (verb.equals("RENAME") && cursor.acceptOneOf("TABLE", "TABLES")) {
                List<ObjectName> names =
                        Subject.of(statement, scope.defaultSchema()).objects();
                for (int i = 0; i + 1 < names.size(); i += 2) {
                    move(scope.mariaDb() ? holder(names.get(i)) : permanent, names.get(i), names.get(i + 1));
                }
            } else if (verb.equals("CREATE") || verb.equals("ALTER") || verb.equals("DROP")) {
                object(verb, cursor, scope);
            }
        } catch (NotUnderstood e) {
            // Not even its object can be told, so no server would run it.
        }
    }

    private void object(String verb, Cursor cursor, Scope scope) {
        Modifiers modifiers = Modifiers.read(cursor);
        String kind = cursor.next().keyword();
        boolean conditional = cursor.at("IF");
        cursor.skipExistenceTest();
        switch (verb + " " + kind) {
            case "CREATE TABLE" -> create(modifiers.temporary() ? temporary : permanent, conditional, cursor, scope);
            case "ALTER TABLE" -> {
                ObjectName name = scope.resolve(cursor);
                DeclaredTable table = existing(name);
                new TableEditor(table, cursor, scope).alter().ifPresent(target -> move(holder(name), name, target));
            }
            case "DROP TABLE", "DROP TABLES" -> {
                do {
                    ObjectName name = scope.resolve(cursor);
                    (modifiers.temporary() ? temporary : holder(name)).remove(name);
                } while (cursor.accept(','));
            }
            case "CREATE INDEX", "DROP INDEX" -> index(verb, modifiers, cursor, scope);
            default -> {
                if (kind.equals("DATABASE") || kind.equals("SCHEMA")) {
                    database(verb, modifiers, conditional, cursor, scope);
                }
            }
        }
    }

    private void create(Map<ObjectName, DeclaredTable> tables, boolean conditional, Cursor cursor, Scope scope) {
        ObjectName name = scope.resolve(cursor);
        if (conditional && tables.containsKey(name)) {
            return;
        }
        if (cursor.peek().is('(') && cursor.peek(1).is("LIKE")) {
            cursor.next();
        }
        if (cursor.accept("LIKE")) {
            ObjectName source = scope.resolve(cursor);
            tables.put(name, holder(source).getOrDefault(source, unknown()).copy());
            return;
        }
        var table = new DeclaredTable(
                scope.session().defaultEngine(), databases.getOrDefault(name.schema(), Collation.UNKNOWN));
        tables.put(name, table);
        new TableEditor(table, cursor, scope).create();
    }

    private void index(String verb, Modifiers modifiers, Cursor cursor, Scope scope) {
        String index = Scope.fold(cursor.name());
        Indexes.skipOptions(cursor);
        cursor.expect("ON");
        DeclaredTable table = existing(scope.resolve(cursor));
        if (modifiers.unique()) {
            table.uniqueKeys.add(index);
        } else if (verb.equals("DROP") || modifiers.replaces()) {
            TableEditor.dropIndex(table, index);
        }
    }

    private void database(String verb, Modifiers modifiers, boolean conditional, Cursor cursor, Scope scope) {
        String name = ObjectStatement.databaseName(verb, cursor, scope);
        if (verb.equals("DROP") || modifiers.replaces()) {
            permanent.keySet().removeIf(table -> table.schema().equals(name));
            databases.remove(name);
        }
        if (!verb.equals("DROP") && !conditional) {
            Collation earlier = databases.getOrDefault(name, Collation.UNKNOWN);
            databases.put(
                    name,
                    earlier.with(TableOption.readAll(cursor), scope.dialect().server()));
        }
    }

    /** The table that is about to change. Under the unnamed schema, a table that we know may go by a second name. */
    private DeclaredTable existing(ObjectName name) {
        DeclaredTable table = holder(name).get(name);
        if (table != null) {
            return table;
        }
        if (name.schema().equals(UNNAMED_SCHEMA)) {
            loseTrackOf(name.name()::equals);
        } else {
            find(new ObjectName(UNNAMED_SCHEMA, name.name())).ifPresent(twin -> twin.followed = false);
        }
        return unknown();
    }

    private static DeclaredTable unknown() {
        var table = new DeclaredTable("", Collation.UNKNOWN);
        table.followed = false;
        return table;
    }

    private Map<ObjectName, DeclaredTable> holder(ObjectName name) {
        return isTemporary(name) ? temporary : permanent;
    }

    private static void move(Map<ObjectName, DeclaredTable> tables, ObjectName from, ObjectName to) {
        DeclaredTable table = tables.remove(from);
        tables.put(to, table == null ? unknown() : table);
    }
}
