package io.bdrproxy.replicator.verify;

import static java.util.stream.Collectors.joining;

import io.bdrproxy.replicator.table.Column;
import io.bdrproxy.replicator.write.Lookups;
import java.util.List;

/**
 * The SQL that hashes a table at one site. A row is spelt so that it can be read back in one way only: each value ends
 * in a comma, a string has its length before it, and a value that may be NULL says whether it is.
 */
final class Checksums {
    /** For a number, a time or a digest, with what stands around it. */
    private static final int VALUE_BYTES = 100;

    private final Shape shape;
    private final Party site;

    Checksums(Shape shape, Party site) {
        this.shape = shape;
        this.site = site;
    }

    /** No row's spelling is longer. */
    long widestRow() {
        return shape.compared().stream()
                .mapToLong(column -> VALUE_BYTES
                        + (shape.isLong(column)
                                ? 0
                                : shape.at(site, column).type().size()))
                .sum();
    }

    String from() {
        return " FROM " + Lookups.byKey(shape.at(site));
    }

    /** The count of the rows and one hash over them all. Rows that come in another order only look different. */
    String ofChunk(String where) {
        return "SELECT COUNT(*), SHA2(GROUP_CONCAT(" + spelling(shape.compared()) + " SEPARATOR ''), 256)" + from()
                + where;
    }

    /** 32 hexadecimal digits. */
    String ofRow() {
        return "LEFT(SHA2(CONCAT(" + spelling(shape.compared()) + "), 256), 32)";
    }

    /** A number below the count, the same for a row at every site. */
    String bucket(int count) {
        return "CRC32(CONCAT(" + spelling(shape.isKeyed() ? shape.model().keyColumns() : shape.compared()) + ")) % "
                + count;
    }

    /** A sum is taken, since two equal rows would cancel under XOR. */
    String ofBuckets(int count, String where) {
        return "SELECT " + bucket(count) + ", COUNT(*), SUM(CAST(CONV(LEFT(" + ofRow() + ", 16), 16, 10) AS UNSIGNED))"
                + from() + where + " GROUP BY 1";
    }

    /** The values of these columns, as an image has them. */
    String values(List<Column> columns) {
        return columns.stream()
                .map(column -> shape.isDigested(column)
                        ? digest(column)
                        : shape.at(site, column).select())
                .collect(joining(", "));
    }

    /** The length of the values that an image has as digests. */
    String digestedBytes() {
        return shape.compared().stream()
                .filter(shape::isDigested)
                .map(column -> " + IFNULL(LENGTH(" + column.quoted() + "), 0)")
                .collect(joining("", "0", ""));
    }

    /** It reads the value in place, so max_allowed_packet does not limit it. */
    private String digest(Column column) {
        return "SHA2(" + column.quoted() + ", 256)";
    }

    private String spelling(List<Column> columns) {
        return columns.stream().map(this::spelling).collect(joining(", ',', ", "", ", ','"));
    }

    private String spelling(Column column) {
        Column own = shape.at(site, column);
        boolean nullable =
                shape.sites().stream().anyMatch(any -> shape.at(any, column).is(Column.Trait.NULLABLE));
        if (shape.isLong(column)) {
            return "IFNULL(" + digest(column) + ", 'N')";
        }
        String value = own.select();
        return switch (own.type().kind()) {
            case INTEGER -> nullable ? text(value) : value;
            case DECIMAL, YEAR, ENUM, SET, DATE, TIME, DATETIME, TIMESTAMP -> text(value);
            // MySQL rounds a number to 22 characters when it makes a string of it, except in JSON.
            case FLOAT, DOUBLE ->
                text(
                        site.server().isMariaDb()
                                ? value
                                : "TRIM(TRAILING '.0' FROM CAST(CAST(" + value + " AS JSON) AS CHAR))");
            default ->
                nullable
                        ? "IFNULL(LENGTH(" + value + "), 'N'), ':', IFNULL(CAST(" + value + " AS BINARY), '')"
                        : "LENGTH(" + value + "), ':', CAST(" + value + " AS BINARY)";
        };
    }

    /** GROUP_CONCAT cuts a text to the length that the server expects, which is too short for some numbers. */
    private static String text(String value) {
        return "IFNULL(CAST(" + value + " AS CHAR(80)), 'N')";
    }
}
