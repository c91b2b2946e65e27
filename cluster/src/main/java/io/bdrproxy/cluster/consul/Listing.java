package io.bdrproxy.cluster.consul;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
import java.util.Optional;

/**
 * The keys under a prefix, at one moment.
 *
 * @param index goes up when any of them changes
 */
public record Listing(long index, Map<String, Entry> entries) {
    /**
     * One key.
     *
     * @param session the one that holds its lock, or the empty string
     */
    @SuppressWarnings("ArrayRecordComponent") // Entries are compared by their index.
    public record Entry(byte[] bytes, long index, String session) {
        public String text() {
            return new String(bytes, UTF_8);
        }
    }

    public Optional<Entry> find(String key) {
        return Optional.ofNullable(entries.get(key));
    }

    /** 0 for a key that is not there. */
    public long indexOf(String key) {
        return find(key).map(Entry::index).orElse(0L);
    }

    public String sessionOf(String key) {
        return find(key).map(Entry::session).orElse("");
    }
}
