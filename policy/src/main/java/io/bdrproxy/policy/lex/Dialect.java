package io.bdrproxy.policy.lex;

/**
 * What decides how SQL bytes are read. Learning a live session's settings costs a query, so the lexer asks for them
 * only when it meets a byte whose meaning depends on them.
 */
public interface Dialect {
    ServerVersion server();

    /** The value of {@code @@sql_mode}. */
    String sqlMode();

    /** The value of {@code @@character_set_client}. */
    CharacterSet characterSet();

    default boolean hasMode(String mode) {
        return ("," + sqlMode() + ",").contains("," + mode + ",");
    }

    /** The present settings, fixed. */
    default Dialect snapshot() {
        return new Fixed(server(), sqlMode(), characterSet());
    }

    /** A dialect that is known in full. */
    record Fixed(ServerVersion server, String sqlMode, CharacterSet characterSet) implements Dialect {}
}
