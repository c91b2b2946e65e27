package io.bdrproxy.policy.ddl;

import io.bdrproxy.policy.lex.Dialect;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** What the names in one statement mean. It asks the session and the server only when the answer matters. */
record Scope(Dialect dialect, SessionFacts session, Catalog catalog) {
    /** Stands for the schema of a bare name in a session that has none. The server will reject the statement. */
    private static final String NO_SCHEMA = "";

    /**
     * Names of columns and indexes ignore letter case on every server. The servers make a plain i of a capital I
     * with a dot, where the JDK keeps the dot.
     */
    static String fold(String name) {
        return name.replace('\u0130', 'i').toLowerCase(Locale.ROOT);
    }

    boolean mariaDb() {
        return dialect.server().mariaDb();
    }

    String defaultSchema() {
        String schema = session.schema();
        return schema == null ? NO_SCHEMA : schema;
    }

    /** Reads {@code name}, {@code schema.name} or MariaDB's {@code .name}. */
    ObjectName resolve(Cursor cursor) {
        cursor.accept('.');
        String first = cursor.name();
        return cursor.accept('.') ? new ObjectName(first, cursor.name()) : new ObjectName(defaultSchema(), first);
    }

    boolean isSystem(String schema) {
        String folded = fold(schema);
        return SystemSchemas.NAMES.contains(folded)
                && (folded.equals(schema) || folded.equals("information_schema") || catalog.ignoresLetterCase());
    }

    boolean isTemporary(ObjectName table) {
        return !table.schema().equals(NO_SCHEMA) && session.isTemporary(table);
    }

    /** The verdict, unless the schema is a system schema. */
    Verdict inSchema(String schema, Verdict verdict) {
        return isSystem(schema) ? Rule.SYSTEM_SCHEMA.on(verdict.clause()) : verdict;
    }

    /** The verdict, unless the existing table is temporary or in a system schema. */
    Verdict onTable(ObjectName table, Verdict verdict) {
        Verdict placed = inSchema(table.schema(), verdict);
        return placed.ddlClass().managed() && isTemporary(table) ? Rule.TEMPORARY_TABLE.on(verdict.clause()) : placed;
    }

    /**
     * The verdict on a statement that defines the table anew, unless the old rule for TIMESTAMP would change a column too.
     *
     * @param losingDefault the folded names of the columns whose defaults the statement drops
     */
    Verdict unlessPromoting(ObjectName table, Set<String> losingDefault, Verdict verdict) {
        boolean promotes = verdict.ddlClass() != DdlClass.NON_REPLICABLE
                && !table.schema().equals(NO_SCHEMA)
                && catalog.describesDefaults()
                && !isSystem(table.schema())
                && !session.explicitDefaultsForTimestamp()
                && !isTemporary(table)
                && stored(table)
                        .flatMap(StoredTable::firstTimestamp)
                        .filter(first -> first.nullability() == Column.Nullability.NOT_NULL
                                && !first.onUpdate()
                                && (first.defaultValue() == null || losingDefault.contains(fold(first.name()))))
                        .isPresent();
        return promotes ? Rule.PROMOTED_TIMESTAMP.on(verdict.clause()) : verdict;
    }

    Optional<StoredTable> stored(ObjectName table) {
        return table.schema().equals(NO_SCHEMA)
                ? Optional.empty()
                : catalog.describe(table).flatMap(description -> StoredTable.read(description, dialect.server()));
    }
}
