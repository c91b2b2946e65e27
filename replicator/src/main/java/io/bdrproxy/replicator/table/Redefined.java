package io.bdrproxy.replicator.table;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.policy.ddl.Subject;
import io.bdrproxy.policy.lex.Sql;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The tables whose definitions DDL may have changed.
 *
 * @param all whether they cannot be told, or are so many that reading everything again is quicker
 */
public record Redefined(Set<ObjectName> tables, boolean all) {
    public static final Redefined NONE = new Redefined(Set.of(), false);
    public static final Redefined ALL = new Redefined(Set.of(), true);

    private static final int MOST_TABLES = 100;

    /** The schema is the default one, or empty. */
    public static Redefined by(Sql statement, String schema) {
        Subject subject = Subject.of(statement, schema);
        boolean replaces = statement.tokens().at("CREATE", "OR", "REPLACE");
        return switch (subject.type()) {
            case Subject.TABLE, "VIEW" -> named(subject.objects());
            // DROP TRIGGER does not name its table, and one that replaces another may move it.
            case Subject.TRIGGER ->
                replaces ? ALL : named(subject.related().stream().toList());
            case Subject.DATABASE -> subject.verb().equals("DROP") || replaces ? ALL : NONE;
            case "PROCEDURE", "FUNCTION" -> NONE;
            default -> ALL;
        };
    }

    /** Outside ASCII, the server may read a name's bytes or fold its case in another way. */
    private static Redefined named(List<ObjectName> tables) {
        boolean plain = tables.stream().allMatch(table -> US_ASCII.newEncoder().canEncode(table.toString()));
        return plain && !tables.isEmpty() ? of(tables) : ALL;
    }

    static Redefined of(Collection<ObjectName> tables) {
        Set<ObjectName> distinct = Set.copyOf(tables);
        return distinct.size() > MOST_TABLES ? ALL : new Redefined(distinct, false);
    }

    public Redefined and(Redefined other) {
        return all || other.all
                ? ALL
                : of(Stream.concat(tables.stream(), other.tables.stream()).toList());
    }

    public boolean isNone() {
        return !all && tables.isEmpty();
    }
}
