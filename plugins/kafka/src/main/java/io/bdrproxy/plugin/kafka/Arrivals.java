package io.bdrproxy.plugin.kafka;

import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * What calls that failed got through. The link tries again and again, which must not flood the topic. But it may start
 * further back, and once a record is sent again, so must be the later ones of its key, or the older would stand last.
 */
final class Arrivals {
    // Keys are held as hashes. Two that share one cost only a repeat.
    private final Map<String, Integer> arrived = new HashMap<>();

    // These belong to the present call.
    private final Map<String, Integer> offered = new HashMap<>();
    private final Set<String> spared = new HashSet<>();
    private final Set<Integer> keysSent = new HashSet<>();

    /** Takes a call's events in order. */
    boolean mustSend(Event event) {
        int key = Objects.hash(event.topic(), Arrays.hashCode(event.key()), event.subject());
        offered.put(event.id(), key);
        if (arrived.containsKey(event.id()) && !keysSent.contains(key)) {
            spared.add(event.id());
            return false;
        }
        keysSent.add(key);
        return true;
    }

    void completed() {
        arrived.clear();
        endCall();
    }

    void failed(Collection<String> acknowledged) {
        arrived.values().removeIf(keysSent::contains);
        spared.addAll(acknowledged);
        offered.keySet().retainAll(spared);
        arrived.putAll(offered);
        endCall();
    }

    private void endCall() {
        offered.clear();
        spared.clear();
        keysSent.clear();
    }
}
