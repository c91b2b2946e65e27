package io.bdrproxy.protocol.message;

/** Capability flags. MariaDB's extended ones take the upper 32 bits. */
public record Capabilities(long bits) {
    /** Set by MySQL and its clients; MariaDB clears it to announce the extended flags. */
    public static final long MYSQL = 1;

    public static final long CONNECT_WITH_DB = 1 << 3;
    public static final long COMPRESS = 1 << 5;
    public static final long PROTOCOL_41 = 1 << 9;
    public static final long SSL = 1 << 11;
    public static final long SECURE_CONNECTION = 1 << 15;
    public static final long MULTI_STATEMENTS = 1 << 16;
    public static final long PLUGIN_AUTH = 1 << 19;
    public static final long CONNECT_ATTRIBUTES = 1 << 20;
    public static final long LENGTH_ENCODED_AUTH = 1 << 21;
    public static final long DEPRECATE_EOF = 1 << 24;
    public static final long OPTIONAL_METADATA = 1 << 25;
    public static final long ZSTD = 1 << 26;
    public static final long QUERY_ATTRIBUTES = 1 << 27;
    public static final long MARIADB_MULTI_COMMAND = 1L << 33;
    public static final long MARIADB_EXTENDED_METADATA = 1L << 35;
    public static final long MARIADB_CACHE_METADATA = 1L << 36;

    /** The flags whose effect on the wire this module knows. A later server's new ones are not negotiated. */
    public static final long UNDERSTOOD = ((1L << 38) - 1) & ~MARIADB_MULTI_COMMAND;

    /** The flags that change the wire format, on which client, proxy and server must agree. */
    private static final long FORMAT =
            COMPRESS | DEPRECATE_EOF | OPTIONAL_METADATA | ZSTD | QUERY_ATTRIBUTES | -1L << 32;

    /** Whether any of these flags is set. */
    public boolean has(long flags) {
        return (bits & flags) != 0;
    }

    public Capabilities with(long flags, boolean set) {
        return new Capabilities(set ? bits | flags : bits & ~flags);
    }

    /** A client's flags without the formats that were not offered to it: some clients ask regardless. */
    public Capabilities limitedTo(Capabilities offered) {
        return with(FORMAT & ~offered.bits, false);
    }
}
