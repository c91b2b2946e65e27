package io.bdrproxy.cluster.server;

import io.bdrproxy.cluster.service.NamePattern;
import io.bdrproxy.cluster.site.SiteSchema;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * One of the server's own replication channels.
 *
 * @param name empty for the default channel
 * @param origin the {@link Server#identity} of the server that it reads; empty if that is not known
 * @param received GTIDs that have come through it
 * @param filters lists with commas, by a name such as {@code replicate_do_db}
 */
public record Channel(String name, boolean running, String origin, String received, Map<String, String> filters) {
    public static final String WILD_IGNORE = "replicate_wild_ignore_table";
    static final List<String> FILTERS = List.of(
            "replicate_do_db", "replicate_ignore_db", "replicate_do_table", "replicate_wild_do_table", WILD_IGNORE);

    /** One of which nothing more is known. */
    public static Channel unseen(String name, boolean running) {
        return new Channel(name, running, "", "", Map.of());
    }

    /** For a sentence. */
    public String title() {
        return name.isEmpty() ? "the default replication channel" : "the replication channel '" + name + "'";
    }

    public List<String> rules(String filter) {
        return Arrays.stream(filters.getOrDefault(filter, "").split(",", -1))
                .map(String::strip)
                .filter(rule -> !rule.isEmpty())
                .toList();
    }

    /** Whether rows of {@code _bdr} get through, with the filters taken in the server's own order. */
    public boolean copiesState() {
        List<String> schemas = rules("replicate_do_db");
        if (schemas.isEmpty()
                ? rules("replicate_ignore_db").contains(SiteSchema.NAME)
                : !schemas.contains(SiteSchema.NAME)) {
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
    public boolean asksForState() {
        return rules("replicate_do_table").stream().anyMatch(rule -> rule.startsWith(SiteSchema.NAME + "."))
                || rules("replicate_wild_do_table").stream().anyMatch(rule -> matches(rule, "site"));
    }

    private static boolean matches(String rule, String table) {
        return NamePattern.matches(rule, SiteSchema.NAME + "." + table);
    }
}
