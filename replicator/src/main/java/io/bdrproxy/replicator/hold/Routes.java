package io.bdrproxy.replicator.hold;

import static java.util.stream.Collectors.joining;

import io.bdrproxy.cluster.coordinate.Held;
import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.policy.ddl.SystemSchemas;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the views, triggers and routines through which a statement can write some tables without naming them. It goes by
 * the words in their definitions. One too many only makes a writer wait, so what cannot be read counts.
 */
final class Routes {
    private static final Pattern SEPARATOR = Pattern.compile("[^\\w$]+", Pattern.UNICODE_CHARACTER_CLASS);
    private static final List<String> WRITES = List.of("insert", "update", "delete", "replace");

    /** @param words null if the service account may not see the definition */
    private record Definition(ObjectName name, @Nullable Set<String> words) {
        boolean mentions(Collection<ObjectName> others) {
            Set<String> own = words;
            return own != null
                    && others.stream()
                            .anyMatch(other -> own.containsAll(wordsOf(other.name()))
                                    && (other.schema().equalsIgnoreCase(name.schema())
                                            || own.containsAll(wordsOf(other.schema()))));
        }

        boolean writes(Collection<ObjectName> tables, Collection<ObjectName> routines) {
            return words == null
                    || words.contains("execute")
                    || mentions(routines)
                    || (WRITES.stream().anyMatch(words::contains) && mentions(tables));
        }
    }

    private Routes() {}

    static Held to(List<ObjectName> fenced, Connection connection) throws SQLException {
        List<Definition> views =
                read(connection, "TABLE_SCHEMA", "TABLE_NAME, VIEW_DEFINITION FROM information_schema.VIEWS");
        List<Definition> triggers = read(
                connection,
                "EVENT_OBJECT_SCHEMA",
                "EVENT_OBJECT_TABLE, ACTION_STATEMENT FROM information_schema.TRIGGERS");
        List<Definition> bodies =
                read(connection, "ROUTINE_SCHEMA", "ROUTINE_NAME, ROUTINE_DEFINITION FROM information_schema.ROUTINES");
        Set<ObjectName> tables = new LinkedHashSet<>(fenced);
        Set<ObjectName> routines = new LinkedHashSet<>();
        for (int before = -1; before < tables.size() + routines.size(); ) {
            before = tables.size() + routines.size();
            add(views, view -> view.words() == null || view.mentions(tables), tables);
            add(triggers, trigger -> trigger.writes(tables, routines), tables);
            add(bodies, body -> body.writes(tables, routines), routines);
            // Even reading such a view writes.
            add(views, view -> view.mentions(routines), routines);
        }
        fenced.forEach(tables::remove);
        return new Held(fenced, List.copyOf(tables), List.copyOf(routines));
    }

    private static void add(List<Definition> candidates, Predicate<Definition> test, Set<ObjectName> found) {
        for (Definition candidate : candidates) {
            if (!found.contains(candidate.name()) && test.test(candidate)) {
                found.add(candidate.name());
            }
        }
    }

    private static List<Definition> read(Connection connection, String schemaColumn, String rest) throws SQLException {
        String system = SystemSchemas.NAMES.stream().collect(joining("', '", "('", "')"));
        return Queries.list(
                connection,
                "SELECT " + schemaColumn + ", " + rest + " WHERE " + schemaColumn + " NOT IN " + system,
                row -> {
                    String text = row.getString(3);
                    return new Definition(
                            new ObjectName(row.getString(1), row.getString(2)),
                            text == null || text.isEmpty() ? null : wordsOf(text));
                });
    }

    private static Set<String> wordsOf(String text) {
        return SEPARATOR
                .splitAsStream(text.toLowerCase(Locale.ROOT))
                .filter(word -> !word.isEmpty())
                .collect(Collectors.toSet());
    }
}
