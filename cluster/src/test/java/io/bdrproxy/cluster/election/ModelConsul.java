package io.bdrproxy.cluster.election;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Consul's sessions, and one site's keys. */
final class ModelConsul {
    static final Duration TTL = Duration.ofSeconds(10);
    static final int NO_SESSION = 0;

    /** A key, and the session that holds its lock. */
    record Key<T>(T value, long index, int session) {}

    /** What one read returns. */
    record Records(Key<Mandate> mandate, Map<String, Key<Report>> keys) {
        int registrar(String server) {
            Key<Report> key = keys.get(server);
            return key == null ? NO_SESSION : key.session();
        }

        long reportIndex(String server) {
            Key<Report> key = keys.get(server);
            return key == null ? 0 : key.index();
        }

        Map<String, Report> reports() {
            Map<String, Report> reports = new HashMap<>();
            keys.forEach((name, key) -> {
                if (key.session() != NO_SESSION) {
                    reports.put(name, key.value());
                }
            });
            return reports;
        }
    }

    boolean up = true;
    Roster roster;
    Records records = new Records(new Key<>(Mandate.NONE, 0, NO_SESSION), Map.of());

    private final Random random;
    private final Map<Integer, Long> sessions = new TreeMap<>();
    private int lastSession;
    private long index;

    ModelConsul(Roster roster, Random random) {
        this.roster = roster;
        this.random = random;
    }

    Mandate mandate() {
        return records.mandate().value();
    }

    boolean isActive() {
        return records.mandate().session() != NO_SESSION && mandate().phase() == Mandate.Phase.ACTIVE;
    }

    /** Returns that session, or a new one if it has ended. */
    int renew(int session, long now) {
        int id = sessions.containsKey(session) ? session : ++lastSession;
        sessions.put(id, now + TTL.toNanos() + random.nextLong(TTL.toNanos()));
        return id;
    }

    /** A new leader starts each session's time afresh. */
    void expire(long now) {
        for (int session : List.copyOf(sessions.keySet())) {
            if (!up) {
                renew(session, now);
            } else if (sessions.getOrDefault(session, now) < now) {
                destroy(session);
            }
        }
    }

    void destroy(int session) {
        sessions.remove(session);
        Map<String, Key<Report>> keys = new TreeMap<>(records.keys());
        keys.replaceAll((name, key) -> freed(key, session));
        records = new Records(freed(records.mandate(), session), keys);
    }

    private <T> Key<T> freed(Key<T> key, int session) {
        return key.session() == session ? set(key, key.value(), NO_SESSION) : key;
    }

    private <T> Key<T> set(@Nullable Key<T> key, T value, int session) {
        return key != null && key.value().equals(value) && key.session() == session
                ? key
                : new Key<>(value, ++index, session);
    }

    boolean report(String server, Report report, Records read, int session) {
        int registrar = records.registrar(server);
        if (!sessions.containsKey(session)
                || (registrar != NO_SESSION && registrar != session)
                || (read.registrar(server) != session
                        && read.mandate().index() != records.mandate().index())) {
            return false;
        }
        Map<String, Key<Report>> keys = new TreeMap<>(records.keys());
        keys.put(server, set(keys.get(server), report, session));
        records = new Records(records.mandate(), keys);
        return true;
    }

    boolean write(String server, Decision.Write write, Report report, Records read, int session) {
        Key<Mandate> key = records.mandate();
        boolean releases = write instanceof Decision.Release;
        boolean droppedOnOldWord = read.mandate().value().replicas().keySet().stream()
                .filter(replica -> !write.mandate().replicas().containsKey(replica) && !replica.equals(server))
                .anyMatch(replica -> read.reportIndex(replica) != records.reportIndex(replica));
        if (key.index() != read.mandate().index()
                || records.registrar(server) != session
                || droppedOnOldWord
                || (key.session() != session && (releases || key.session() != NO_SESSION))) {
            return false;
        }
        records = new Records(set(key, write.mandate(), releases ? NO_SESSION : session), records.keys());
        return report(server, report, records, session);
    }

    void flag(String server) {
        edit(member -> new Roster.Member(
                member.name(),
                member.address(),
                member.weight(),
                member.delay(),
                member.name().equals(server)));
    }

    void weigh(String server, int weight) {
        edit(member -> member.name().equals(server)
                ? new Roster.Member(server, member.address(), weight, member.delay(), member.flagged())
                : member);
    }

    private void edit(UnaryOperator<Roster.Member> change) {
        roster = new Roster(roster.members().stream().map(change).toList());
    }
}
