package io.bdrproxy.cluster.election;

import io.bdrproxy.cluster.service.Address;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** Builds what the agent of s2 sees, at a site whose master, s1, had s2 and s3 as witnesses and has lost its lock. */
final class Examples {
    final Map<String, Sight> sights = new HashMap<>();
    final Map<String, Report> reports = new HashMap<>();
    final Map<String, Integer> weights = new TreeMap<>(Map.of("s1", 1, "s2", 1, "s3", 1));
    final Map<String, Address> witnesses = new TreeMap<>(Map.of("s2", address("s2"), "s3", address("s3")));
    boolean alone;
    String floor = "0-1-2";
    String successor = "";

    static Address address(String name) {
        return new Address(name, 3306);
    }

    Examples server(String name, String executed, String received, boolean acknowledging) {
        var channel = new Replication(
                address("s1"), "1", true, Replication.Reading.STOPPED, true, false, History.parse(received), "", "");
        sights.put(
                name,
                new Sight.Seen(
                        0,
                        java.net.InetSocketAddress.createUnresolved(name, 3306),
                        name.substring(1),
                        false,
                        true,
                        History.parse(executed),
                        channel,
                        new SemiSync(false, false, 0, 0, 0, acknowledging),
                        0,
                        ""));
        return this;
    }

    Examples report(String name, int weight, Report.Readiness readiness, long lag) {
        weights.put(name, weight);
        reports.put(name, new Report(1, true, Report.State.WAITING, true, true, readiness, lag, ""));
        return this;
    }

    Observation observation() {
        var mandate = new Mandate(
                1,
                Mandate.Phase.VACANT,
                "s1",
                new Mandate.Master("s1", address("s1"), "1"),
                alone,
                witnesses,
                History.parse(floor),
                successor,
                "");
        var roster = new Roster(weights.entrySet().stream()
                .map(entry -> new Roster.Member(
                        entry.getKey(), address(entry.getKey()), entry.getValue(), Duration.ZERO, false))
                .toList());
        return new Observation(
                0,
                "s2",
                address("s2"),
                true,
                false,
                Duration.ofSeconds(10),
                Observation.Contact.CURRENT,
                roster,
                mandate,
                Observation.Lock.FREE,
                reports,
                sights);
    }
}
