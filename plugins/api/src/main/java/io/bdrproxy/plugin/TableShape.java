package io.bdrproxy.plugin;

import java.util.List;

/**
 * A table as it was at the source when a row changed.
 *
 * @param key the places of the primary key's columns, in the key's order; none if it has no key
 */
public record TableShape(String schema, String name, List<Column> columns, List<Integer> key) {
    /**
     * One column.
     *
     * @param size the bytes of an integer, the bits of a BIT, the digits of a DECIMAL, or the most bytes of a string
     * @param scale the decimals of a number or of seconds
     * @param labels the members of an ENUM or SET
     */
    public record Column(
            String name, Kind kind, long size, int scale, boolean unsigned, boolean nullable, List<String> labels) {}

    /** The kinds of column, each with the class of its values. A zero or invalid date is the server's text, a String. */
    public enum Kind {
        /** Long, or for BIGINT UNSIGNED BigInteger. */
        INTEGER,
        /** BigDecimal. */
        DECIMAL,
        /** Float. */
        FLOAT,
        /** Double. */
        DOUBLE,
        /** A byte array, the highest byte first. */
        BIT,
        /** Integer. */
        YEAR,
        /** LocalDate. */
        DATE,
        /** Duration. */
        TIME,
        /** LocalDateTime. */
        DATETIME,
        /** Instant. */
        TIMESTAMP,
        /** String: CHAR, VARCHAR and TEXT, which MariaDB's JSON is. */
        TEXT,
        /** A byte array: BINARY, VARBINARY and BLOB, and MariaDB's INET4, INET6 and UUID. */
        BINARY,
        /** String. */
        ENUM,
        /** String, with commas between the members. */
        SET,
        /** String. */
        JSON,
        /** A byte array: four bytes of SRID, the lowest first, then WKB. */
        GEOMETRY,
        /** A byte array of little-endian floats. */
        VECTOR
    }
}
