package io.bdrproxy.policy.route;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The statements made by PREPARE that need judging when they run. */
public final class NamedStatements {
    private final Map<String, Prepared> byName = new HashMap<>();

    public void put(String name, Prepared statement) {
        byName.put(key(name), statement);
    }

    public void remove(String name) {
        byName.remove(key(name));
    }

    public boolean isEmpty() {
        return byName.isEmpty();
    }

    /** Every statement that the name may mean: servers ignore accents as well as case. */
    public List<Prepared> find(String name) {
        String key = key(name);
        return byName.entrySet().stream()
                .filter(entry -> mayEqual(entry.getKey(), key))
                .map(Map.Entry::getValue)
                .toList();
    }

    NamedStatements copy() {
        var copy = new NamedStatements();
        copy.byName.putAll(byName);
        return copy;
    }

    private static boolean mayEqual(String left, String right) {
        if (left.length() != right.length()) {
            return false;
        }
        for (int i = 0; i < left.length(); i++) {
            if (left.charAt(i) != right.charAt(i) && left.charAt(i) < 0x80 && right.charAt(i) < 0x80) {
                return false;
            }
        }
        return true;
    }

    private static String key(String name) {
        var key = new StringBuilder();
        name.stripTrailing().chars().forEach(c -> key.append((char) (c < 0x80 ? Character.toUpperCase(c) : c)));
        return key.toString();
    }
}
