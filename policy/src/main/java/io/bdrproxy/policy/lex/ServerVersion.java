package io.bdrproxy.policy.lex;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Which server reads the SQL.
 *
 * @param id the version as version comments write it: 80402 for 8.4.2
 */
public record ServerVersion(boolean mariaDb, int id) {
    private static final Pattern NUMBER = Pattern.compile("(?:5\\.5\\.5-)?(\\d{1,2})\\.(\\d{1,2})\\.(\\d{1,2})");

    /** Reads a greeting's version or {@code @@version}. MariaDB puts 5.5.5- before the former. */
    public static ServerVersion parse(String version) {
        Matcher number = NUMBER.matcher(version);
        if (!number.lookingAt()) {
            throw new IllegalArgumentException("'" + version + "' is not a MySQL or MariaDB version");
        }
        int id = 0;
        for (int part = 1; part <= 3; part++) {
            id = id * 100 + Integer.parseInt(number.group(part));
        }
        return new ServerVersion(version.contains("MariaDB"), id);
    }

    public boolean hasDollarQuotes() {
        return !mariaDb && id >= 80100;
    }

    /** Whether the server runs the content of a comment that names this version. */
    boolean runsComment(int version, boolean mariaDbSyntax) {
        boolean mySqlOnly = mariaDb && !mariaDbSyntax && version >= 50700 && version <= 99999;
        return version <= id && !mySqlOnly;
    }
}
