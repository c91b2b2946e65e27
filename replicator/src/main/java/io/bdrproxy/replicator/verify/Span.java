package io.bdrproxy.replicator.verify;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.bdrproxy.replicator.table.Column;
import io.bdrproxy.replicator.table.Key;
import io.bdrproxy.replicator.value.Kind;
import io.bdrproxy.replicator.value.Row;
import io.bdrproxy.replicator.value.Type;
import io.bdrproxy.replicator.write.Pipe;
import java.math.BigInteger;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The rows between two values of the key's first columns. An end that is null is open, so that spans which follow each
 * other leave out no row of any site.
 */
record Span(
        List<Column> columns, @Nullable Row after, @Nullable Row upTo) {
    /** The other kinds do not compare with a literal as their index sorts them. */
    private static final Set<Kind> ORDERED = EnumSet.of(
            Kind.INTEGER,
            Kind.DECIMAL,
            Kind.DATE,
            Kind.TIME,
            Kind.DATETIME,
            Kind.TIMESTAMP,
            Kind.CHAR,
            Kind.VARCHAR,
            Kind.BINARY,
            Kind.VARBINARY,
            Kind.INET4,
            Kind.INET6,
            Kind.UUID);

    /** The whole table. It has no columns if no index can cut it. */
    static Span of(Shape shape) {
        boolean indexed = shape.isKeyed()
                && shape.sites().stream()
                        .allMatch(site -> shape.at(site).key().orElseThrow().usable());
        List<Key.Part> parts = indexed ? shape.model().key().orElseThrow().parts() : List.of();
        return new Span(
                parts.stream()
                        .takeWhile(part -> part.prefix() == 0
                                && ORDERED.contains(part.column().type().kind()))
                        .map(Key.Part::column)
                        .toList(),
                null,
                null);
    }

    Span endingAt(Row end) {
        return new Span(columns, after, end);
    }

    Span startingAfter(Row start) {
        return new Span(columns, start, upTo);
    }

    /** The end of a next span of as many integers, unless those are more than the most. */
    Optional<Row> nextEnd(long most) {
        if (after == null || upTo == null || columns.getFirst().type().kind() != Kind.INTEGER) {
            return Optional.empty();
        }
        var end = new BigInteger(upTo.text(0));
        BigInteger width = end.subtract(new BigInteger(after.text(0)));
        BigInteger next = end.add(width);
        // Beyond BIGINT, a literal is a DECIMAL.
        return width.compareTo(BigInteger.valueOf(most)) > 0 || next.bitLength() >= Long.SIZE
                ? Optional.empty()
                : Optional.of(new Row(new byte[][] {next.toString().getBytes(US_ASCII)}));
    }

    boolean startsAfter(Row values) {
        return after != null && beyond(values, ">", ">").equals(beyond(after, ">", ">"));
    }

    String where() {
        return " WHERE " + (after == null ? "TRUE" : beyond(after, ">", ">"))
                + (upTo == null ? "" : " AND " + beyond(upTo, "<", "<="));
    }

    /** The query for the end of a span of so many rows. */
    String end(Checksums table, long rows) {
        return "SELECT " + table.values(columns) + table.from() + where()
                + columns.stream()
                        .map(Column::quoted)
                        .collect(joining(", ", " ORDER BY ", " LIMIT " + (rows - 1) + ", 1"));
    }

    /** Servers use no index for a comparison of rows, so it is written out. */
    private String beyond(Row values, String operator, String last) {
        var alternatives = new StringJoiner(" OR ", "(", ")");
        var equal = new StringBuilder();
        for (int i = 0; i < columns.size(); i++) {
            String name = columns.get(i).quoted();
            String value = literal(columns.get(i).type(), requireNonNull(values.get(i)));
            alternatives.add(equal + name + (i == columns.size() - 1 ? last : operator) + value);
            equal.append(name).append('=').append(value).append(" AND ");
        }
        return alternatives.toString();
    }

    private static String literal(Type type, byte[] value) {
        return switch (type.kind()) {
            case INTEGER, DECIMAL -> new String(value, US_ASCII);
            case DATE, TIME, DATETIME, TIMESTAMP -> Pipe.text(new String(value, US_ASCII));
            default -> "_" + type.characterSet() + " X'" + HexFormat.of().formatHex(value) + "'";
        };
    }
}
