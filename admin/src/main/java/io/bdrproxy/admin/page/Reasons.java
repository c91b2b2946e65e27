package io.bdrproxy.admin.page;

import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A link's error without users' data. Words of a server or a plugin can hold anything, with no quoting to rely on, so
 * they are left out whole. About a transaction, text is shown only up to the first place where a value could begin.
 */
final class Reasons {
    private static final String GAP = " …";
    private static final String NOT_RUN = "No process runs this link. It last reported: ";
    private static final String LOCKED_OUT = "Waiting for a transaction here to release the table of ";

    private static final Pattern PLUGIN = Pattern.compile("plugin \\S+ (failed|declines)");
    private static final Pattern SERVER = Pattern.compile("error (\\d{1,5}): ");
    private static final Pattern FAILED = Pattern.compile(
            "(it|its table has been created[^:]*?|(?:the first \\d+ [\\w ,]+? but )?"
                    + "(?i:create|alter|drop|rename|truncate|insert|update|delete|replace)\\b[^.].*?) failed here with ",
            Pattern.DOTALL);
    private static final Pattern HALTED = Pattern.compile(
            "(?:Cannot apply \\S+(?: yet, and the plugin \\S+ has it tried again)?: )?(.*?)"
                    + "(?:\\. Mend it and run ADMIN RESUME BDR LINK \\S+ or SKIP or REPLACE the transaction\\.)?",
            Pattern.DOTALL);
    private static final Pattern UNSHIPPED = Pattern.compile(
            "(DDL at \\S+ [\\w ,]+?)(?: \\(.*\\))?, so it is not shipped \\(\\S+\\): (.*)"
                    + "\\. (The link goes on once this site has run it too|This site has run it too).*",
            Pattern.DOTALL);
    private static final Pattern KEY = Pattern.compile("\\{(?:\"(?:\\\\.|[^\"\\\\])*+\"|[^\"{}])*+\\}");
    private static final Pattern UNIQUE_KEY = Pattern.compile("error 1062: .* for key '([\\w$.]+)'\\z", Pattern.DOTALL);
    private static final Pattern VALUE_MAY_FOLLOW = Pattern.compile(": |[{\"]|'(?!s )|(?<![a-z])'|, not ");

    /** Errors about the connection, the account or the server, whose words quote no statement and no row. */
    private static final Set<Integer> HARMLESS = Set.of(1040, 1044, 1045, 1053, 1129, 1130, 1142, 1205, 1227, 1290);

    private static final Map<Integer, String> MEANINGS = Map.ofEntries(
            Map.entry(1048, "NULL in a NOT NULL column"),
            Map.entry(1050, "the table exists already"),
            Map.entry(1054, "an unknown column"),
            Map.entry(1060, "the column exists already"),
            Map.entry(1061, "the index exists already"),
            Map.entry(1062, "a duplicate value in a unique key"),
            Map.entry(1064, "a syntax error"),
            Map.entry(1091, "what it drops does not exist"),
            Map.entry(1114, "the table is full"),
            Map.entry(1146, "the table does not exist"),
            Map.entry(1264, "a value out of range"),
            Map.entry(1406, "a value too long for its column"),
            Map.entry(1451, "the row still has children"),
            Map.entry(1452, "the parent row is missing"),
            Map.entry(1644, "a trigger raised an error"),
            Map.entry(3819, "a check constraint fails"),
            Map.entry(4025, "a check constraint fails"));

    private Reasons() {}

    static String withoutValues(String error, boolean aboutTransaction) {
        if (error.startsWith(NOT_RUN)) {
            return NOT_RUN + withoutValues(error.substring(NOT_RUN.length()), aboutTransaction);
        }
        if (error.startsWith(LOCKED_OUT)) {
            return LOCKED_OUT + Literals.hide(error.substring(LOCKED_OUT.length()));
        }
        Matcher unshipped = UNSHIPPED.matcher(error);
        if (unshipped.matches()) {
            return unshipped.group(1) + ", so it is not shipped: " + Literals.hide(unshipped.group(2)) + ". "
                    + unshipped.group(3) + (unshipped.group(3).startsWith("This") ? ", but on other rows." : ".");
        }

        Matcher plugin = PLUGIN.matcher(error);
        String ours = plugin.find() ? error.substring(0, plugin.end()) + "." : error;
        Matcher halted = HALTED.matcher(ours);
        return aboutTransaction && halted.matches()
                ? "Cannot apply a transaction: " + ofTransaction(halted.group(1))
                : withoutServersWords(ours);
    }

    private static String ofTransaction(String reason) {
        Matcher failed = FAILED.matcher(reason);
        if (failed.lookingAt()) {
            Matcher server = SERVER.matcher(reason).region(failed.end(), reason.length());
            Matcher key = UNIQUE_KEY.matcher(reason).region(failed.end(), reason.length());
            return Literals.hide(failed.group(1)) + " failed here"
                    + (server.lookingAt() ? " with " + explain(server) : "")
                    + (key.matches() ? ". The key is " + key.group(1) : "") + ".";
        }
        String keyless = KEY.matcher(reason).replaceAll("…");
        Matcher value = VALUE_MAY_FOLLOW.matcher(keyless);
        return value.find() ? keyless.substring(0, value.start()) + GAP : keyless.replaceFirst("\\.?$", ".");
    }

    private static String withoutServersWords(String text) {
        for (Matcher server = SERVER.matcher(text); server.find(); ) {
            if (!HARMLESS.contains(Integer.parseInt(server.group(1)))) {
                return text.substring(0, server.start()) + explain(server) + ".";
            }
        }
        return text;
    }

    private static String explain(Matcher server) {
        int code = Integer.parseInt(server.group(1));
        return "error " + code + (MEANINGS.containsKey(code) ? " (" + MEANINGS.get(code) + ")" : "");
    }
}
