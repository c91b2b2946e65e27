package io.bdrproxy.policy.ddl;

import io.bdrproxy.policy.lex.ServerVersion;
import java.util.List;

/** How text is stored and compared, as far as statements tell. A part that only the server knows is empty. */
record Collation(String characterSet, String name) {
    static final Collation UNKNOWN = new Collation("", "");

    private static final int MARIADB_CHANGES_DEFAULTS = 110500;

    /** What a table's or a database's options make of the collation that it would otherwise have. */
    Collation with(List<TableOption> options, ServerVersion server) {
        String statedSet = "";
        String statedName = "";
        for (TableOption option : options) {
            statedSet = option.name().equals(TableOption.CHARACTER_SET) ? option.value() : statedSet;
            statedName = option.name().equals(TableOption.COLLATE) ? option.value() : statedName;
        }
        return with(statedSet, statedName, server);
    }

    /** Either argument is empty if it is not stated. */
    Collation with(String statedSet, String statedName, ServerVersion server) {
        String set = spell(statedSet);
        String collation = spell(statedName);
        if (set.equals("default") || collation.equals("default")) {
            return UNKNOWN;
        }
        if (collation.startsWith("uca1400")) {
            String owner = set.isEmpty() ? characterSet : set;
            return new Collation(owner, owner + "_" + collation);
        }
        if (!collation.isEmpty()) {
            return new Collation(collation.split("_", -1)[0], collation);
        }
        return set.isEmpty() ? this : new Collation(set, defaultOf(set, server));
    }

    Collation bytewise() {
        return isBinary() ? this : new Collation(characterSet, characterSet + "_bin");
    }

    boolean isBinary() {
        return characterSet.equals("binary");
    }

    /** The most bytes that a character takes, or 0 if that is not known. */
    int characterBytes() {
        return switch (characterSet) {
            case "binary", "ascii", "latin1", "latin2" -> 1;
            case "utf8mb3" -> 3;
            case "utf8mb4" -> 4;
            default -> 0;
        };
    }

    boolean surelyDiffersFrom(Collation other) {
        return !characterSet.isEmpty()
                && !other.characterSet.isEmpty()
                && (!characterSet.equals(other.characterSet)
                        || (!name.isEmpty() && !other.name.isEmpty() && !name.equals(other.name)));
    }

    private static String spell(String written) {
        String folded = Scope.fold(written);
        return folded.equals("utf8") ? "utf8mb3" : folded.replace("utf8_", "utf8mb3_");
    }

    private static String defaultOf(String set, ServerVersion server) {
        boolean configurable = server.mariaDb() && server.id() >= MARIADB_CHANGES_DEFAULTS;
        return switch (set) {
            case "binary" -> set;
            case "latin1" -> "latin1_swedish_ci";
            case "ascii" -> "ascii_general_ci";
            case "utf8mb3", "utf8mb4" -> {
                boolean modern = !server.mariaDb() && set.equals("utf8mb4");
                yield configurable ? "" : set + (modern ? "_0900_ai_ci" : "_general_ci");
            }
            default -> "";
        };
    }
}
