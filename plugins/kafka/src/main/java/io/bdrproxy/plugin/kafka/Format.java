package io.bdrproxy.plugin.kafka;

import static java.util.Objects.requireNonNull;

import io.bdrproxy.plugin.TableShape;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/**
 * The plugin's own settings.
 *
 * @param name the one topic, or the prefix of each table's
 */
record Format(String name, boolean topicPerTable, boolean schemas, boolean tombstones, boolean schemaChanges) {
    private static final String LEGAL = "a-zA-Z0-9._-";
    private static final int LONGEST_TOPIC = 249;

    /** Two dots, and the longest names of a schema and a table. */
    private static final int LONGEST_SUFFIX = 130;

    /** Removes its keys, and leaves the producer's. */
    static Format takeFrom(Map<String, String> config) {
        String topic = config.remove("topic");
        String prefix = config.remove("topic_prefix");
        if ((topic == null) == (prefix == null)) {
            throw new IllegalArgumentException(
                    "give either topic, for one topic, or topic_prefix, for one for each table");
        }
        return new Format(
                topic == null
                        ? name("topic_prefix", requireNonNull(prefix), LONGEST_TOPIC - LONGEST_SUFFIX)
                        : name("topic", topic, LONGEST_TOPIC),
                topic == null,
                isOn(config, "schemas"),
                isOn(config, "tombstones"),
                isOn(config, "schema_changes"));
    }

    private static String name(String key, String value, int longest) {
        if (!value.matches("(?!\\.\\.?$)[" + LEGAL + "]{1," + longest + "}")) {
            throw new IllegalArgumentException(key + " must be up to " + longest + " letters, digits, dots, - and _");
        }
        return value;
    }

    private static boolean isOn(Map<String, String> config, String key) {
        return switch (Objects.requireNonNullElse(config.remove(key), "true").toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw new IllegalArgumentException(key + " must be true or false");
        };
    }

    String identifier(TableShape table) {
        return name + "." + table.schema() + "." + table.name();
    }

    String topic(TableShape table) {
        return topicPerTable ? identifier(table).replaceAll("[^" + LEGAL + "]", "_") : name;
    }

    /** Without its schema, a key could equal that of another table in the topic, and compaction would drop a row. */
    boolean namesTableInKey(TableShape table) {
        return !schemas && !topic(table).equals(identifier(table));
    }
}
