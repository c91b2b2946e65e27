package io.bdrproxy.replicator.binlog;

import java.util.regex.Pattern;

/** A collation and its character set, by name, since the numbers differ between servers. */
record Collation(String name, String characterSet) {
    static final Collation USUAL = new Collation("utf8mb4_general_ci", "utf8mb4");

    private static final Pattern OF_ONE_KIND =
            Pattern.compile("_0900_|_uca1400_|_nopad_|_w2$|_mysql561_|_croatian_|_myanmar_");

    /** Whether MySQL and MariaDB both have it. */
    boolean isCommon() {
        return !OF_ONE_KIND.matcher(name).find();
    }
}
