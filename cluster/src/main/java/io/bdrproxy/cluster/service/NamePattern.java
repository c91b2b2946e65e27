package io.bdrproxy.cluster.service;

import java.util.regex.Pattern;

/** The patterns of {@code GRANT} and of replication filters, in which {@code _} and {@code %} are wildcards. */
public final class NamePattern {
    private NamePattern() {}

    /** The pattern that matches this name and no other. */
    public static String literal(String name) {
        return name.replaceAll("[\\\\_%]", "\\\\$0");
    }

    public static boolean matches(String pattern, String name) {
        var expression = new StringBuilder();
        boolean escaped = false;
        for (char current : pattern.replaceAll("(?<!\\\\)%+", "%").toCharArray()) {
            if (escaped || "\\_%".indexOf(current) < 0) {
                expression.append(Pattern.quote(String.valueOf(current)));
            } else if (current != '\\') {
                expression.append(current == '_' ? "." : ".*");
            }
            escaped = !escaped && current == '\\';
        }
        return name.matches(expression.toString());
    }
}
