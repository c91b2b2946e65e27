package io.bdrproxy.replicator;

import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.policy.ddl.SystemSchemas;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A set of tables, by patterns such as {@code shop}, {@code shop.orders} and {@code shop.tmp_*}. It never holds {@code
 * _bdr} or a system schema. Patterns ignore letter case, since a server may log a name in either.
 */
public final class TableFilter {
    public static final TableFilter ALL = of(List.of(), List.of());

    /** Liquibase takes and frees this lock at each start, at every site, so its row would conflict for ever. */
    private static final String LIQUIBASE_LOCK = "DATABASECHANGELOGLOCK";

    private final List<TablePattern> include;
    private final List<TablePattern> exclude;

    private TableFilter(List<String> include, List<String> exclude) {
        this.include = include.stream().map(TablePattern::parse).toList();
        this.exclude = exclude.stream().map(TablePattern::parse).toList();
    }

    /**
     * The included tables that are not left out.
     *
     * @param include empty for every table
     * @throws IllegalArgumentException which names a pattern that is malformed
     */
    public static TableFilter of(List<String> include, List<String> exclude) {
        return new TableFilter(include.isEmpty() ? List.of("*") : include, exclude);
    }

    /** With no pattern, it holds no table. */
    public static TableFilter only(List<String> patterns) {
        return new TableFilter(patterns, List.of());
    }

    public boolean carries(ObjectName table) {
        return !SystemSchemas.contains(table.schema()) && matches(include, table) && !matches(exclude, table);
    }

    /** Whether the table's rows are carried as well as its definition. */
    public boolean carriesRows(ObjectName table) {
        return carries(table) && !table.name().equalsIgnoreCase(LIQUIBASE_LOCK);
    }

    /** Whether some table of the schema may be carried. */
    public boolean carriesSchema(String schema) {
        return !SystemSchemas.contains(schema)
                && within(include, schema).findAny().isPresent()
                && within(exclude, schema).allMatch(pattern -> pattern.table() != null);
    }

    /** Whether every table of the schema is carried, whatever its name. */
    public boolean carriesWholeSchema(String schema) {
        return !SystemSchemas.contains(schema)
                && within(include, schema).anyMatch(pattern -> pattern.table() == null)
                && within(exclude, schema).findAny().isEmpty();
    }

    /** The only schemas that it can carry, as the patterns spell them; empty if a star lets others in. */
    public Optional<List<String>> namedSchemas() {
        List<List<String>> globs = include.stream()
                .map(pattern -> pattern.schema().pieces())
                .distinct()
                .toList();
        return globs.stream().anyMatch(pieces -> pieces.size() > 1)
                ? Optional.empty()
                : Optional.of(globs.stream()
                        .map(List::getFirst)
                        .filter(this::carriesSchema)
                        .toList());
    }

    private static Stream<TablePattern> within(List<TablePattern> patterns, String schema) {
        return patterns.stream().filter(pattern -> pattern.schema().matches(schema));
    }

    private static boolean matches(List<TablePattern> patterns, ObjectName table) {
        for (TablePattern pattern : patterns) {
            if (pattern.matches(table)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TableFilter filter && include.equals(filter.include) && exclude.equals(filter.exclude);
    }

    @Override
    public int hashCode() {
        return Objects.hash(include, exclude);
    }
}
