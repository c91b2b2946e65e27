package io.bdrproxy.replicator;

import io.bdrproxy.policy.ddl.ObjectName;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * {@code shop}, {@code shop.orders} or {@code shop.tmp_*}. Within backticks every character stands for itself.
 *
 * @param table null for a whole schema
 */
record TablePattern(Glob schema, @Nullable Glob table) {
    private static final String PART = "(`(?:[^`]|``)++`|[^`.%,\\s]++)";
    private static final Pattern SYNTAX = Pattern.compile(PART + "(?:\\." + PART + ")?");

    static TablePattern parse(String text) {
        Matcher parts = SYNTAX.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("'" + text + "' is no table pattern: write shop, shop.orders or"
                    + " shop.tmp_*, and put a name that holds a dot, a space, a comma or % in backticks");
        }
        String table = parts.group(2);
        return new TablePattern(Glob.of(parts.group(1)), table == null || table.equals("*") ? null : Glob.of(table));
    }

    boolean matches(ObjectName name) {
        return schema.matches(name.schema()) && (table == null || table.matches(name.name()));
    }

    /** The text between the stars. */
    record Glob(List<String> pieces) {
        static Glob of(String part) {
            return new Glob(
                    part.startsWith("`")
                            ? List.of(part.substring(1, part.length() - 1).replace("``", "`"))
                            : List.of(part.split("\\*", -1)));
        }

        boolean matches(String name) {
            String first = pieces.getFirst();
            if (pieces.size() == 1) {
                return name.equalsIgnoreCase(first);
            }
            if (!holds(name, 0, first)) {
                return false;
            }
            int end = name.length() - pieces.getLast().length();
            int from = first.length();
            for (int i = 1; i < pieces.size() - 1; i++) {
                while (from <= end && !holds(name, from, pieces.get(i))) {
                    from++;
                }
                from += pieces.get(i).length();
            }
            return from <= end && holds(name, end, pieces.getLast());
        }

        private static boolean holds(String name, int offset, String piece) {
            return name.regionMatches(true, offset, piece, 0, piece.length());
        }
    }
}
