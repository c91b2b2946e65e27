package io.bdrproxy.replicator.value;

/** The kinds of column, each with the bytes that a {@link Row} holds for it. */
public enum Kind {
    /** Digits, with no ZEROFILL. */
    INTEGER,
    /** Digits, with all the column's decimals and no ZEROFILL. */
    DECIMAL,
    /** The shortest text that gives the same value as a double; the server's own text for a FLOAT is rounded. */
    FLOAT,
    /** The shortest text that gives the same value. */
    DOUBLE,
    /** The bits, the highest byte first. */
    BIT,
    /** Four digits. */
    YEAR,
    /** The server's text, which may be a zero or invalid date. */
    DATE,
    /** The server's text, with all the column's decimals. */
    TIME,
    /** The server's text, with all the column's decimals. */
    DATETIME,
    /** As DATETIME, in UTC. */
    TIMESTAMP,
    /** In the column's character set, with no padding. */
    CHAR,
    /** In the column's character set. */
    VARCHAR,
    /** In the column's character set. MariaDB's JSON is this. */
    TEXT,
    /** The bytes, with their padding. The log gives MariaDB's INET4, INET6 and UUID as this. */
    BINARY,
    VARBINARY,
    BLOB,
    /** The digits of the member's number. The first is 1, and 0 is the error value. */
    ENUM,
    /** The digits of an unsigned number with a bit for each member. */
    SET,
    /** MySQL's: see {@link Json}. */
    JSON,
    /** Four bytes of SRID, then WKB. */
    GEOMETRY,
    /** Little-endian floats. */
    VECTOR,
    /** The four bytes. */
    INET4,
    /** The sixteen bytes. */
    INET6,
    /** The sixteen bytes, in the order of the text. */
    UUID;

    /** Whether values have a character set and a collation. */
    public boolean isText() {
        return this == CHAR || this == VARCHAR || this == TEXT;
    }

    public boolean isFloating() {
        return this == FLOAT || this == DOUBLE;
    }
}
