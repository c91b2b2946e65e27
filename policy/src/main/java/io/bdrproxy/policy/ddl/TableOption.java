package io.bdrproxy.policy.ddl;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** One option of a table, such as {@code ENGINE=InnoDB}, under one name for all its spellings. */
record TableOption(String name, String value) {
    static final String ENGINE = "ENGINE";
    static final String CHARACTER_SET = "CHARACTER SET";
    static final String COLLATE = "COLLATE";
    static final String VERSIONING = "WITH SYSTEM VERSIONING";

    /** Those that need no equals sign. An option that a MariaDB engine defines always has one. */
    private static final Set<String> NAMES = Words.of("""
            AUTOEXTEND_SIZE AUTO_INCREMENT AVG_ROW_LENGTH CHECKSUM COMMENT COMPRESSION CONNECTION DELAY_KEY_WRITE
            ENCRYPTION ENGINE ENGINE_ATTRIBUTE INSERT_METHOD KEY_BLOCK_SIZE MAX_ROWS MIN_ROWS PACK_KEYS PAGE_CHECKSUM
            PASSWORD ROW_FORMAT SECONDARY_ENGINE SECONDARY_ENGINE_ATTRIBUTE SEQUENCE STATS_AUTO_RECALC
            STATS_PERSISTENT STATS_SAMPLE_PAGES STORAGE TABLESPACE TABLE_CHECKSUM TRANSACTIONAL""");

    /** The options that come next, up to a comma. */
    static List<TableOption> readAll(Cursor cursor) {
        List<TableOption> options = new ArrayList<>();
        for (Optional<TableOption> next = read(cursor); next.isPresent(); next = read(cursor)) {
            options.add(next.get());
        }
        return options;
    }

    private static Optional<TableOption> read(Cursor cursor) {
        if (cursor.accept("WITH", "SYSTEM", "VERSIONING")) {
            return Optional.of(new TableOption(VERSIONING, ""));
        }
        if (cursor.accept("UNION")) {
            cursor.accept('=');
            cursor.skipBrackets();
            return Optional.of(new TableOption("UNION", ""));
        }
        return readName(cursor).map(name -> new TableOption(name, cursor.optionValue()));
    }

    private static Optional<String> readName(Cursor cursor) {
        cursor.accept("DEFAULT");
        if (acceptCharacterSet(cursor)) {
            return Optional.of(CHARACTER_SET);
        }
        if (cursor.accept("DATA", "DIRECTORY") || cursor.accept("INDEX", "DIRECTORY")) {
            return Optional.of("DIRECTORY");
        }
        if (cursor.at(COLLATE) || cursor.atAny(NAMES)) {
            return Optional.of(cursor.next().keyword());
        }
        // In quotes, so that an engine's own option is never taken for one of the server's.
        return cursor.peek().isName() && cursor.peek(1).is('=')
                ? Optional.of(ObjectName.quote(cursor.name()))
                : Optional.empty();
    }

    static boolean acceptCharacterSet(Cursor cursor) {
        return cursor.accept("CHARSET") || cursor.accept("CHARACTER", "SET") || cursor.accept("CHAR", "SET");
    }

    /** An engine's name in one spelling: the servers know four engines by two names. */
    static String engineName(String written) {
        // Unlike in a column's name, MariaDB takes no dotted capital I for an i here, and may substitute its default.
        String folded = written.toLowerCase(Locale.ROOT);
        return switch (folded) {
            case "innobase" -> "innodb";
            case "heap" -> "memory";
            case "merge" -> "mrg_myisam";
            case "maria" -> "aria";
            default -> folded;
        };
    }

    static boolean isInnoDb(String engine) {
        return engineName(engine).equals("innodb");
    }

    /** MariaDB keeps a sequence in a table that has this option. */
    boolean makesSequence() {
        return name.equals("SEQUENCE") && !value.equals("0");
    }
}
