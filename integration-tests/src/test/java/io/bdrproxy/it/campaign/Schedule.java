package io.bdrproxy.it.campaign;

import static io.bdrproxy.it.campaign.Part.CONSUL;
import static io.bdrproxy.it.campaign.Part.EAST_PROXY;
import static io.bdrproxy.it.campaign.Part.MASTER;
import static io.bdrproxy.it.campaign.Part.MASTER_AGENT;
import static io.bdrproxy.it.campaign.Part.NORTH_PROXY;
import static io.bdrproxy.it.campaign.Part.NORTH_SERVER;
import static io.bdrproxy.it.campaign.Part.OTHER_EAST_PROXY;
import static io.bdrproxy.it.campaign.Part.OTHER_REPLICA;
import static io.bdrproxy.it.campaign.Part.REPLICA;
import static io.bdrproxy.it.campaign.Part.REPLICA_AGENT;
import static io.bdrproxy.it.campaign.Part.WEST_MASTER;
import static io.bdrproxy.it.campaign.Part.WEST_PROXY;
import static io.bdrproxy.it.campaign.Part.WEST_REPLICA;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** The faults that a seed stands for, in rounds of up to five that overlap. */
final class Schedule {
    private static final List<Set<Part>> PROXIES = each(EAST_PROXY, OTHER_EAST_PROXY, WEST_PROXY, NORTH_PROXY);
    private static final List<Set<Part>> PROGRAMS = each(Part.values());
    private static final List<Set<Part>> MASTERS = List.of(
            Set.of(MASTER),
            Set.of(MASTER),
            Set.of(MASTER_AGENT),
            Set.of(MASTER, MASTER_AGENT),
            Set.of(MASTER, MASTER_AGENT, EAST_PROXY));
    private static final List<Set<Part>> HOSTS = List.of(
            Set.of(REPLICA, REPLICA_AGENT),
            Set.of(REPLICA, OTHER_REPLICA),
            Set.of(EAST_PROXY, OTHER_EAST_PROXY),
            Set.of(NORTH_SERVER, NORTH_PROXY));
    private static final List<Set<Part>> PAIRS = List.of(
            Set.of(MASTER, REPLICA, OTHER_REPLICA),
            Set.of(MASTER, MASTER_AGENT),
            Set.of(MASTER_AGENT, CONSUL),
            Set.of(EAST_PROXY, CONSUL),
            Set.of(EAST_PROXY, MASTER),
            Set.of(WEST_PROXY, MASTER),
            Set.of(WEST_PROXY, WEST_MASTER),
            Set.of(NORTH_PROXY, WEST_MASTER),
            Set.of(NORTH_PROXY, NORTH_SERVER),
            Set.of(EAST_PROXY, OTHER_EAST_PROXY, NORTH_SERVER));
    private static final List<Fault.Type> LOSSES =
            List.of(Fault.Type.KILL, Fault.Type.STRAND, Fault.Type.STOP, Fault.Type.FREEZE, Fault.Type.ISOLATE);
    private static final List<Fault.Type> TYPES = Stream.concat(
                    Stream.of(Fault.Type.values()), Stream.of(Fault.Type.KILL, Fault.Type.KILL, Fault.Type.FREEZE))
            .toList();

    private Schedule() {}

    static List<List<Fault>> of(long seed, int faults) {
        var random = new Random(seed);
        List<List<Fault>> rounds = new ArrayList<>();
        for (int left = faults; left > 0; left -= rounds.getLast().size()) {
            rounds.add(round(random, Math.min(left, 3 + random.nextInt(3))));
        }
        return rounds;
    }

    /** One round in four outlasts Consul's sessions and every time limit, and two in three strike east's master. No program is the victim of two faults at once. */
    private static List<Fault> round(Random random, int size) {
        int longest = random.nextInt(4) == 0 ? 40_000 : 6000;
        List<Fault> round = new ArrayList<>();
        while (round.size() < size) {
            boolean atMaster = round.isEmpty() && random.nextInt(3) > 0;
            Fault.Type type = pick(atMaster ? LOSSES : TYPES, random);
            Set<Part> victims = pick(atMaster && type != Fault.Type.STRAND ? MASTERS : victims(type), random);
            if (round.stream()
                    .allMatch(other -> Collections.disjoint(other.victims(), victims)
                            && (type != Fault.Type.BREAK_DNS || other.type() != type))) {
                round.add(new Fault(
                        type,
                        victims,
                        Duration.ofMillis(random.nextInt(3000)),
                        Duration.ofMillis(random.nextInt(longest / 3, longest)),
                        random.nextDouble()));
            }
        }
        return round;
    }

    private static List<Set<Part>> victims(Fault.Type type) {
        return switch (type) {
            case KILL, FREEZE, ISOLATE, CUT, DELAY ->
                Stream.of(PROGRAMS, HOSTS).flatMap(List::stream).toList();
            case STOP, SKEW_CLOCK ->
                PROGRAMS.stream().filter(victim -> !victim.contains(CONSUL)).toList();
            case SEPARATE -> PAIRS;
            case STRAND -> List.of(Set.of(MASTER), Set.of(MASTER, MASTER_AGENT));
            case FORGET ->
                Stream.concat(PROXIES.stream(), each(MASTER_AGENT, REPLICA_AGENT).stream())
                        .toList();
            case FILL_SCRATCH -> List.of(Set.of(EAST_PROXY, OTHER_EAST_PROXY), Set.of(WEST_PROXY), Set.of(NORTH_PROXY));
            case REWEIGH -> each(CONSUL);
            case MOVE_NAME, FAIL_OVER -> List.of(Set.of(WEST_MASTER, WEST_REPLICA));
            case BREAK_DNS -> List.of(Set.of());
        };
    }

    private static List<Set<Part>> each(Part... parts) {
        return Stream.of(parts).map(Set::of).toList();
    }

    private static <T> T pick(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
