package io.bdrproxy.admin.config;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** The keys of each section, and what to say about one that is not among them. */
final class Keys {
    /** The top level of the cluster document. */
    static final String DOCUMENT = "the document";

    /** A key that is out of place is most likely meant for the first of these that has it. */
    private static final List<Map.Entry<String, List<String>>> BY_SECTION = List.of(
            Map.entry(
                    "",
                    List.of(
                            "site",
                            "listen",
                            "http",
                            "backend",
                            "tls",
                            "limits",
                            "dns",
                            "accounts",
                            "links",
                            "consul",
                            "agent",
                            "scratch")),
            Map.entry("backend", List.of("address", "user", "password", "password_file", "tls")),
            Map.entry("backend.tls", List.of("ca", "verify_name")),
            Map.entry("tls", List.of("certificate", "key")),
            Map.entry("limits", List.of("max_connections", "login_timeout", "hold_timeout")),
            Map.entry("dns", List.of("servers")),
            Map.entry("accounts", List.of("user", "password", "password_file")),
            Map.entry(
                    "links",
                    List.of(
                            "site",
                            "address",
                            "user",
                            "password",
                            "password_file",
                            "tls",
                            "read_from",
                            "ddl",
                            "include",
                            "exclude",
                            "last_writer_wins",
                            "plugins")),
            Map.entry("links.plugins", List.of("name", "jar", "config", "timeout")),
            Map.entry("links.tls", List.of("ca", "verify_name")),
            Map.entry(
                    "consul",
                    List.of("addresses", "cluster", "kv_prefix", "token", "token_file", "session_ttl", "tls")),
            Map.entry("consul.tls", List.of("ca")),
            Map.entry("agent", List.of("server", "automaster")));

    private static final Pattern NAMED = Pattern.compile("(sites|servers)\\.[^.]+");
    private static final Pattern SHAPE = Pattern.compile("[\\p{L}\\p{N}_.-]{1,64}");

    private static final Map<String, List<String>> IN_DOCUMENT = Map.of(
            DOCUMENT,
            List.of("sites"),
            "sites.*",
            List.of("servers"),
            "sites.*.servers.*",
            List.of("address", "master_weight", "switchover_delay", "master"));

    private Keys() {}

    static List<String> of(String section) {
        List<String> keys = IN_DOCUMENT.get(NAMED.matcher(section).replaceAll("$1.*"));
        if (keys != null) {
            return keys;
        }
        return BY_SECTION.stream()
                .filter(entry -> entry.getKey().equals(section))
                .flatMap(entry -> entry.getValue().stream())
                .toList();
    }

    static String path(String section, String key) {
        return section.isEmpty() || section.equals(DOCUMENT) ? key : section + "." + key;
    }

    /** Whether the text could be meant as a key. What is not may be a password that has lost its place. */
    static boolean looksLikeKey(String text) {
        return SHAPE.matcher(text).matches();
    }

    static boolean isNearOne(String section, String key) {
        return distance(key, nearest(section, key)) <= 2;
    }

    static String unknown(String section, String key) {
        if (section.equals(DOCUMENT) || section.startsWith("sites.")) {
            return "unknown key '" + key + "' in " + section + "; "
                    + (key.contains("password")
                            ? "the document holds no password"
                            : "its keys are " + String.join(", ", of(section)));
        }
        String unknown = "unknown key '" + key + "'" + (section.isEmpty() ? "" : " in " + section);
        List<String> homes = BY_SECTION.stream()
                .map(Map.Entry::getKey)
                .filter(other -> of(other).contains(key))
                .map(other -> other.isEmpty() ? "at the top level" : "under '" + other + "'")
                .toList();
        if (!homes.isEmpty()) {
            return unknown + "; it belongs " + String.join(" or ", homes);
        }
        String nearest = nearest(section, key);
        return isNearOne(section, key)
                ? unknown + "; did you mean '" + nearest + "'?"
                : unknown + "; the nearest is '" + nearest + "', of " + String.join(", ", of(section));
    }

    private static String nearest(String section, String key) {
        return of(section).stream()
                .min(Comparator.comparing((String right) -> distance(key, right) > 2)
                        .thenComparing(right -> distance(key, right) > 2 && !overlap(key, right))
                        .thenComparingInt(right -> distance(key, right)))
                .orElseThrow();
    }

    private static boolean overlap(String key, String right) {
        return right.contains(key) || key.contains(right);
    }

    private static int distance(String key, String right) {
        return LevenshteinDistance.getDefaultInstance().apply(key.toLowerCase(Locale.ROOT), right);
    }
}
