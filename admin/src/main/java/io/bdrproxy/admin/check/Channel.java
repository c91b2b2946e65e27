package io.bdrproxy.admin.check;

import io.bdrproxy.cluster.service.NamePattern;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * One of the server's own replication channels.
 *
 * @param name empty for the default channel
 * @param filters lists with commas, by a name such as {@code replicate_do_db}
 */
record Channel(String name, boolean running, Map<String, String> filters) {
    static final String WILD_IGNORE = "replicate_wild_ignore_table";
    static final List<String> FILTERS = List.of(
            "replicate_do_db", "replicate_ignore_db", "replicate_do_table", "replicate_wild_do_table", WILD_IGNORE);

    List<String> rules(String filter) {
        return Arrays.stream(filters.getOrDefault(filter, "").split(",", -1))
                .map(String::strip)
                .filter(rule -> !rule.isEmpty())
                .toList();
    }

    /** Whether rows of {@code _bdr} get through, with the filters taken in the server's own order. */
    boolean copiesState() {
        List<String> schemas = rules("replicate_do_db");
        if (schemas.isEmpty()
                ? rules("replicate_ignore_db").contains(StateCheck.SCHEMA)
                : !schemas.contains(StateCheck.SCHEMA)) {
            return false;
        }
        if (asksForState()) {
            return true;
        }
        boolean ignored = rules(WILD_IGNORE).stream().anyMatch(rule -> rule.endsWith("%") && matches(rule, "%"));
        return !ignored
                && rules("replicate_do_table").isEmpty()
                && rules("replicate_wild_do_table").isEmpty();
    }

    /** Whether a rule names it, which outranks any rule that ignores it by a pattern. */
    boolean asksForState() {
        return rules("replicate_do_table").stream().anyMatch(rule -> rule.startsWith(StateCheck.SCHEMA + "."))
                || rules("replicate_wild_do_table").stream().anyMatch(rule -> matches(rule, "site"));
    }

    private static boolean matches(String rule, String table) {
        return NamePattern.matches(rule, StateCheck.SCHEMA + "." + table);
    }
}
