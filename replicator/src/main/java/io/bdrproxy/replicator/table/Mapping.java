package io.bdrproxy.replicator.table;

import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.value.Change;
import io.bdrproxy.replicator.value.Layout;
import io.bdrproxy.replicator.value.Row;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** From rows as they were logged to rows of the target's table, by column name. */
public final class Mapping {
    /** Supplies the columns that the source lacks. */
    @FunctionalInterface
    public interface Fill {
        /** {@link Row#ABSENT} leaves the column to its default, or as it is. */
        byte @Nullable [] valueOf(Column column) throws SQLException, Stop;
    }

    /** MariaDB logs the hidden column behind a long unique key. */
    private static final Pattern HIDDEN = Pattern.compile("DB_ROW_HASH_\\d+");

    /** Where a column's value comes from, if it is in the source's rows. */
    private record Route(int source, Column column, Conversion conversion, boolean refusesNull) {}

    private final Table table;
    private final List<Route> routes;
    private final byte[] @Nullable [] blank;
    private final boolean keyOnly;
    private final boolean identity;

    private Mapping(Layout source, Table table, List<Route> routes, byte[] @Nullable [] blank, boolean keyOnly) {
        this.table = table;
        this.routes = routes;
        this.blank = blank;
        this.keyOnly = keyOnly;
        identity = !keyOnly
                && routes.size() == blank.length
                && source.fields().size() == blank.length
                && routes.stream()
                        .allMatch(route -> route.source() == route.column().index()
                                && route.conversion().equals(Conversion.NONE)
                                && !route.refusesNull());
    }

    /** Stops if the target lacks a column, or has it in a type that could change a value. */
    public static Mapping of(Layout source, Table target, Fill fill) throws SQLException, Stop {
        Set<Integer> used = target.columns().stream()
                .map(column -> source.indexOf(column.name()))
                .collect(Collectors.toSet());
        for (int i = 0; i < source.fields().size(); i++) {
            String name = source.fields().get(i).name();
            if (!used.contains(i) && !HIDDEN.matcher(name).matches()) {
                throw new Stop("the source's rows of " + target + " have the column " + name
                        + ", which the target lacks; add it there");
            }
        }
        byte[] @Nullable [] blank = blank(target);
        List<Route> routes = new ArrayList<>();
        for (Column column : target.columns()) {
            int index = source.indexOf(column.name());
            boolean derived =
                    column.is(Column.Trait.GENERATED) && !target.keyColumns().contains(column);
            if (index < 0) {
                blank[column.index()] = derived ? Row.ABSENT : fill.valueOf(column);
                if (Row.isAbsent(blank[column.index()]) && target.keyColumns().contains(column)) {
                    throw new Stop("the source's rows of " + target + " lack " + column
                            + ", which is in the target's key; give the table the same key at both sites");
                }
                continue;
            }
            Layout.Field field = source.fields().get(index);
            Optional<Conversion> conversion = Conversion.between(field.type(), column.type())
                    .filter(any -> Conversion.fits(field.type(), column.type()));
            if (conversion.isPresent()) {
                routes.add(new Route(
                        index,
                        column,
                        conversion.get(),
                        field.nullable() && !derived && !column.is(Column.Trait.NULLABLE)));
            } else if (!derived) {
                throw new Stop(
                        target + "." + column + " is " + field.type() + " at the source and " + column.type()
                                + " at the target, which could change its values; give it the source's type there, or a wider one");
            }
        }
        return new Mapping(source, target, List.copyOf(routes), blank, false);
    }

    /** Maps only the key's columns, and never stops. Empty if there is no key, or the rows do not have it. */
    public static Optional<Mapping> ofKey(Layout source, Table target) {
        List<Route> routes = new ArrayList<>();
        for (Column column : target.keyColumns()) {
            int index = source.indexOf(column.name());
            Optional<Conversion> conversion = index < 0
                    ? Optional.empty()
                    : Conversion.between(source.fields().get(index).type(), column.type());
            if (conversion.isEmpty()) {
                return Optional.empty();
            }
            routes.add(new Route(index, column, conversion.get(), false));
        }
        return routes.isEmpty()
                ? Optional.empty()
                : Optional.of(new Mapping(source, target, routes, blank(target), true));
    }

    private static byte[] @Nullable [] blank(Table table) {
        byte[] @Nullable [] values = new byte[table.columns().size()][];
        Arrays.fill(values, Row.ABSENT);
        return values;
    }

    public Change map(Change change) throws Stop {
        if (identity) {
            return change;
        }
        Row before = change.before();
        Row after = change.after();
        return new Change(
                before == null ? null : map(before, before),
                after == null ? null : map(after, keyOnly && before != null ? before : after));
    }

    private Row map(Row row, Row fallback) throws Stop {
        byte[] @Nullable [] values = blank.clone();
        for (Route route : routes) {
            Row holder = row.isAbsent(route.source()) ? fallback : row;
            if (!holder.isAbsent(route.source())) {
                values[route.column().index()] = convert(route, holder.get(route.source()));
            }
        }
        return new Row(values);
    }

    private byte @Nullable [] convert(Route route, byte @Nullable [] value) throws Stop {
        try {
            if (value == null && route.refusesNull()) {
                throw new IllegalArgumentException("it is NULL");
            }
            return value == null ? null : route.conversion().apply(value);
        } catch (IllegalArgumentException refusal) {
            if (keyOnly) {
                // No row of the table as it is now can have this key.
                return Row.ABSENT;
            }
            throw new Stop(
                    "the target's " + table + "." + route.column() + ", which is "
                            + route.column().type() + ", cannot hold a value from the source: " + refusal.getMessage()
                            + ". Give it the source's definition",
                    refusal);
        }
    }
}
