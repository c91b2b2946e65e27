package io.bdrproxy.replicator.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bdrproxy.policy.lex.CharacterSet;
import io.bdrproxy.policy.lex.Dialect;
import io.bdrproxy.policy.lex.ServerVersion;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** The state of the session in which a logged statement ran, as far as the log records it. */
public final class StatementSettings {
    private static final long AUTO_IS_NULL = 1 << 14;
    private static final long NO_CHECK_CONSTRAINTS = 1 << 15;
    private static final long EXPLICIT_TIMESTAMP_DEFAULTS = 1 << 24;
    private static final long NO_FOREIGN_KEY_CHECKS = 1 << 26;
    private static final long NO_UNIQUE_CHECKS = 1 << 27;
    private static final long IF_EXISTS = 1 << 28;

    private final ServerVersion source;
    private final long seconds;

    // The event's reader fills these in, and nothing changes them afterwards.
    int microseconds;
    long flags;
    long sqlMode;
    int increment = 1;
    int offset = 1;
    int locale;
    Collation client = Collation.USUAL;
    Collation connection = Collation.USUAL;
    Collation server = Collation.USUAL;
    String timeZone = "+00:00";
    boolean explicitTimestampDefaults = true;
    String utf8mb4Collation = "";
    String characterSetCollations = "";

    /** The usual settings, at that second since 1970. */
    public StatementSettings(ServerVersion source, long seconds) {
        this.source = source;
        this.seconds = seconds;
    }

    Dialect dialect() {
        return new Dialect.Fixed(
                source, SqlModes.names(sqlMode, source, source), new CharacterSet(client.characterSet()));
    }

    /** One statement that gives a session these settings. It needs no privilege while the values are the usual ones. */
    public String set(ServerVersion target) {
        var set = new StringJoiner(", ", "SET SESSION ", "");
        set.add("sql_mode = " + text(SqlModes.names(sqlMode, source, target)));
        if (!client.characterSet().startsWith("utf8")) {
            // The driver closes a connection when it hears of such a character set.
            set.add("session_track_system_variables = X''");
        }
        set.add("character_set_client = " + text(client.characterSet()));
        set.add(collation("connection", connection, target));
        set.add(collation("server", server, target));
        set.add("time_zone = " + text(timeZone));
        set.add(String.format(Locale.ROOT, "timestamp = %d.%06d", seconds, microseconds));
        set.add("foreign_key_checks = " + unless(NO_FOREIGN_KEY_CHECKS));
        set.add("unique_checks = " + unless(NO_UNIQUE_CHECKS));
        set.add("sql_auto_is_null = " + (1 - unless(AUTO_IS_NULL)));
        set.add("auto_increment_increment = " + increment);
        set.add("auto_increment_offset = " + offset);
        set.add("lc_time_names = " + locale);
        if (hasSessionTimestampDefaults(source) && hasSessionTimestampDefaults(target)) {
            set.add("explicit_defaults_for_timestamp = " + (explicitDefaultsForTimestamp() ? 1 : 0));
        }
        if (source.mariaDb() && target.mariaDb()) {
            set.add("check_constraint_checks = " + unless(NO_CHECK_CONSTRAINTS));
            set.add("sql_if_exists = " + (1 - unless(IF_EXISTS)));
            if (source.id() >= 110200 && target.id() >= 110200) {
                set.add("character_set_collations = " + text(characterSetCollations));
            }
        }
        // Even to set it to the value that it has takes SESSION_VARIABLES_ADMIN.
        if (!target.mariaDb() && !List.of("", "utf8mb4_0900_ai_ci").contains(utf8mb4Collation)) {
            set.add("default_collation_for_utf8mb4 = " + text(utf8mb4Collation));
        }
        return set.toString();
    }

    public boolean explicitDefaultsForTimestamp() {
        return source.mariaDb() ? (flags & EXPLICIT_TIMESTAMP_DEFAULTS) != 0 : explicitTimestampDefaults;
    }

    /** Older MariaDB neither logs the variable nor lets a session set it. */
    private static boolean hasSessionTimestampDefaults(ServerVersion server) {
        int patch = server.id() % 100;
        return !server.mariaDb()
                || switch (server.id() / 100) {
                    case 1006 -> patch >= 9;
                    case 1007 -> patch >= 5;
                    case 1008 -> patch >= 4;
                    case 1009 -> patch >= 2;
                    default -> true;
                };
    }

    private String collation(String of, Collation collation, ServerVersion target) {
        return source.mariaDb() == target.mariaDb() || collation.isCommon()
                ? "collation_" + of + " = " + text(collation.name())
                : "character_set_" + of + " = " + text(collation.characterSet());
    }

    private int unless(long flag) {
        return (flags & flag) == 0 ? 1 : 0;
    }

    /** Anything odd goes in hexadecimal, which reads the same in every {@code sql_mode}. */
    private static String text(String value) {
        return value.matches("[\\w,=:+/-]+")
                ? "'" + value + "'"
                : "X'" + HexFormat.of().formatHex(value.getBytes(UTF_8)) + "'";
    }
}
