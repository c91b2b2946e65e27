package io.bdrproxy.replicator.verify;

import static java.util.stream.Collectors.joining;

import io.bdrproxy.replicator.table.Column;
import io.bdrproxy.replicator.value.CharacterSet;
import io.bdrproxy.replicator.value.Kind;
import io.bdrproxy.replicator.write.Lookups;
import java.util.List;
import java.util.Optional;

/**
 * The SQL that hashes a table at one site. A row is spelt so that it can be read back in one way only: each value
 * begins with a byte that no number and no UTF-8 holds, any other string has its length before it, and NULL has a mark.
 */
final class Checksums {
    /** For a number, a time or a digest, with what stands around it. */
    private static final int VALUE_BYTES = 100;

    /** Its collation makes the whole binary, so that no value is converted. */
    private static final String START = "_binary X'FF' COLLATE `binary`, ";

    /** Those of a document's values that its text passes off as strings or doubles. */
    private static final String TYPED =
            " IN ('DECIMAL', 'DATE', 'TIME', 'DATETIME', 'TIMESTAMP', 'BIT', 'BLOB', 'OPAQUE')";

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

    /** Counts the values in a row's JSON documents whose types a copy of the text would lose. Empty if it has no document. */
    Optional<String> typedValues() {
        return shape.compared().stream()
                .filter(column -> column.type().kind() == Kind.JSON)
                .map(column -> "IFNULL(JSON_TYPE(" + column.quoted() + ")" + TYPED
                        + ", 0) + (SELECT COUNT(*) FROM JSON_TABLE(JSON_EXTRACT(" + column.quoted()
                        + ", '$**.*', '$**[*]'), '$[*]' COLUMNS (_bdr_node JSON PATH '$')) _bdr_nodes WHERE JSON_TYPE(_bdr_node)"
                        + TYPED + ")")
                .reduce((one, other) -> one + " + " + other);
    }

    /** It reads the value in place, so max_allowed_packet does not limit it. */
    private String digest(Column column) {
        return "SHA2(" + column.quoted() + ", 256)";
    }

    private String spelling(List<Column> columns) {
        return columns.stream().map(this::spelling).collect(joining(", " + START, START, ""));
    }

    private String spelling(Column column) {
        Column own = shape.at(site, column);
        boolean nullable =
                shape.sites().stream().anyMatch(any -> shape.at(any, column).is(Column.Trait.NULLABLE));
        if (shape.isLong(column)) {
            return "IFNULL(" + digest(column) + ", 'N')";
        }
        String value = own.select();
        if (own.type().kind().isText() && isUtf8(own.type().characterSet())) {
            // Each function around a column costs the server about as much as reading it.
            return nullable ? "IFNULL(CAST(" + value + " AS BINARY), _binary X'FE')" : value;
        }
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

    private static boolean isUtf8(CharacterSet set) {
        return set == CharacterSet.UTF8MB4 || set == CharacterSet.UTF8MB3;
    }

    /** GROUP_CONCAT cuts a text to the length that the server expects, which is too short for some numbers. */
    private static String text(String value) {
        return "IFNULL(CAST(" + value + " AS CHAR(80)), 'N')";
    }
}
