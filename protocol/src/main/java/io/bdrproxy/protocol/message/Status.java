package io.bdrproxy.protocol.message;

/** The server's status flags, which end each reply that succeeds. */
public final class Status {
    public static final int IN_TRANSACTION = 1;
    public static final int AUTOCOMMIT = 1 << 1;
    public static final int MORE_RESULTS = 1 << 3;
    public static final int CURSOR_EXISTS = 1 << 6;
    public static final int NO_BACKSLASH_ESCAPES = 1 << 9;
    public static final int OUT_PARAMETERS = 1 << 12;
    private static final int IN_READ_ONLY_TRANSACTION = 1 << 13;
    private static final int MARIADB_ANSI_QUOTES = 1 << 15;

    /** The flags that describe the session, and not one statement. */
    public static final int OF_SESSION =
            IN_TRANSACTION | AUTOCOMMIT | NO_BACKSLASH_ESCAPES | IN_READ_ONLY_TRANSACTION | MARIADB_ANSI_QUOTES;

    private Status() {}
}
