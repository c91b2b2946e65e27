package io.bdrproxy.replicator.binlog;

import io.bdrproxy.policy.lex.ServerVersion;
import java.util.List;
import java.util.StringJoiner;

/** The log's bits for {@code sql_mode}, as names. */
final class SqlModes {
    /** By bit. Those with a star are MariaDB's alone. */
    private static final List<String> NAMES = List.of("""
            REAL_AS_FLOAT PIPES_AS_CONCAT ANSI_QUOTES IGNORE_SPACE *IGNORE_BAD_TABLE_OPTIONS ONLY_FULL_GROUP_BY
            NO_UNSIGNED_SUBTRACTION NO_DIR_IN_CREATE *POSTGRESQL *ORACLE *MSSQL *DB2 *MAXDB *NO_KEY_OPTIONS
            *NO_TABLE_OPTIONS *NO_FIELD_OPTIONS *MYSQL323 *MYSQL40 ANSI NO_AUTO_VALUE_ON_ZERO NO_BACKSLASH_ESCAPES
            STRICT_TRANS_TABLES STRICT_ALL_TABLES NO_ZERO_IN_DATE NO_ZERO_DATE ALLOW_INVALID_DATES
            ERROR_FOR_DIVISION_BY_ZERO TRADITIONAL *NO_AUTO_CREATE_USER HIGH_NOT_PRECEDENCE NO_ENGINE_SUBSTITUTION
            PAD_CHAR_TO_FULL_LENGTH *EMPTY_STRING_IS_NULL *SIMULTANEOUS_ASSIGNMENT *TIME_ROUND_FRACTIONAL""".split("\\s"));

    private static final long MYSQL_TRUNCATES = 1L << 32;
    private static final long MYSQL_WIDENS_UTF8 = 1L << 33;
    private static final long MARIADB_ROUNDS = 1L << 34;

    private SqlModes() {}

    /** The value that means on the target what these bits meant on the source. */
    static String names(long bits, ServerVersion source, ServerVersion target) {
        var names = new StringJoiner(",");
        for (int bit = 0; bit < NAMES.size(); bit++) {
            String name = NAMES.get(bit);
            if ((bits >>> bit & 1) != 0 && (!name.startsWith("*") || (source.mariaDb() && target.mariaDb()))) {
                names.add(name.replace("*", ""));
            }
        }
        // A target that lacks this mode must refuse it, since it would give the same words another character set.
        if (!source.mariaDb() && (bits & MYSQL_WIDENS_UTF8) != 0) {
            names.add("INTERPRET_UTF8_AS_UTF8MB4");
        }
        // Left alone, MySQL rounds a fraction of a second and MariaDB cuts it off.
        boolean rounds = source.mariaDb() ? (bits & MARIADB_ROUNDS) != 0 : (bits & MYSQL_TRUNCATES) == 0;
        if (!target.mariaDb() && !rounds) {
            names.add("TIME_TRUNCATE_FRACTIONAL");
        } else if (target.mariaDb() && !source.mariaDb() && rounds) {
            names.add("TIME_ROUND_FRACTIONAL");
        }
        return names.toString();
    }
}
