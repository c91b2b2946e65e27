package io.bdrproxy.cluster.election;

import io.bdrproxy.cluster.service.Address;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A MySQL or MariaDB server, as far as the election can tell. */
final class ModelServer {
    /** Compared by identity, since a server that has lost a transaction gives its number to another. */
    static final class Write {
        final ModelServer origin;
        final long number;
        final boolean errant;

        Write(ModelServer origin, long number, boolean errant) {
            this.origin = origin;
            this.number = number;
            this.errant = errant;
        }

        @Override
        public String toString() {
            return origin.name + "#" + number;
        }
    }

    final String name;
    final Address address;
    final String origin;
    final boolean mariaDb;
    final boolean durable;
    final Set<Write> binlog = new LinkedHashSet<>();
    final Deque<Write> relay = new ArrayDeque<>();
    /** Commits whose clients wait for a replica. */
    final List<Write> blocked = new ArrayList<>();

    boolean up = true;
    boolean frozen;
    boolean slowToApply;
    boolean slowToRead;
    int starts;
    boolean writable;
    /** It started writable, and the proxies send it nothing. */
    boolean shunned;

    boolean waiting;
    boolean acknowledging;
    boolean reading;
    boolean connected;
    int replicas;
    long acknowledged;

    @Nullable
    ModelServer source;

    private final List<Write> ordered = new ArrayList<>();
    private final Map<ModelServer, Long> applied = new LinkedHashMap<>();
    private final Map<ModelServer, Long> received = new LinkedHashMap<>();
    private final Map<String, History> parsed = new HashMap<>();
    private boolean applying;
    private String readError = "";
    private String sourceOrigin = "";
    private int sourceStarts;
    private int cursor;
    /** MariaDB's {@code gtid_slave_pos} and {@code Gtid_IO_Pos}. */
    private @Nullable Write lastApplied;

    private @Nullable Write lastReceived;

    ModelServer(int number, boolean mariaDb, boolean durable) {
        this.name = "s" + number;
        this.address = new Address(name, 3306);
        this.origin = mariaDb ? Integer.toString(number) : "00000000-0000-0000-0000-00000000000" + number;
        this.mariaDb = mariaDb;
        this.durable = durable;
    }

    boolean runs() {
        return up && !frozen;
    }

    Write commit(boolean errant) {
        long last = mariaDb ? applied.values().stream().max(Long::compare).orElse(0L) : applied.getOrDefault(this, 0L);
        var write = new Write(this, last + 1, errant);
        log(write);
        return write;
    }

    private void log(Write write) {
        binlog.add(write);
        ordered.add(write);
        applied.merge(write.origin, write.number, Math::max);
    }

    boolean holds(Write write) {
        return binlog.contains(write) || relay.contains(write);
    }

    /** Reads what its source has logged, if it can. */
    void read(boolean reachable) {
        ModelServer from = source;
        if (from == null || !reading || !reachable || !from.runs()) {
            connected = false;
            return;
        }
        if ((!connected || sourceStarts != from.starts) && !connect(from)) {
            reading = false;
            connected = false;
            readError = "error 1236";
            return;
        }
        while (!slowToRead && cursor < from.ordered.size()) {
            Write write = from.ordered.get(cursor++);
            boolean known = !mariaDb
                    && write.number
                            <= Math.max(
                                    applied.getOrDefault(write.origin, 0L), received.getOrDefault(write.origin, 0L));
            lastReceived = write;
            if (!known && !write.origin.equals(this)) {
                relay.add(write);
                received.put(write.origin, write.number);
            }
        }
    }

    private boolean connect(ModelServer from) {
        sourceOrigin = from.origin;
        sourceStarts = from.starts;
        connected = true;
        Write last = lastReceived;
        if (!mariaDb || last == null) {
            cursor = 0;
            return Math.max(applied.getOrDefault(from, 0L), received.getOrDefault(from, 0L))
                    <= from.applied.getOrDefault(from, 0L);
        }
        cursor = from.ordered.indexOf(last) + 1;
        return cursor > 0;
    }

    void apply() {
        while (applying && !slowToApply && !relay.isEmpty()) {
            lastApplied = relay.removeFirst();
            log(lastApplied);
        }
    }

    /** The clients of waiting commits are cut off, and the commits stay. */
    void turnReadOnly() {
        blocked.clear();
        writable = false;
    }

    void stopReading() {
        applying |= source != null && (reading || !mariaDb);
        reading = false;
        connected = false;
    }

    void point(@Nullable ModelServer next) {
        source = next;
        sourceOrigin = "";
        readError = "";
        reading = false;
        connected = false;
        applying = false;
        if (!ordered.isEmpty() && ordered.getLast().origin.equals(this)) {
            lastApplied = ordered.getLast();
        }
        dropRelayLog();
    }

    void startReplica() {
        if (mariaDb && !reading && !applying) {
            dropRelayLog();
        }
        readError = "";
        reading = source != null;
        applying = reading;
    }

    private void dropRelayLog() {
        relay.clear();
        received.clear();
        lastReceived = lastApplied;
    }

    /** Returns what its binlog lost. It forgets each SET GLOBAL, and its relay log, which is not synced. */
    List<Write> crash(int unsynced) {
        List<Write> kept =
                List.copyOf(ordered.subList(0, durable ? ordered.size() : Math.max(0, ordered.size() - unsynced)));
        List<Write> lost = List.copyOf(ordered.subList(kept.size(), ordered.size()));
        ordered.clear();
        binlog.clear();
        applied.clear();
        kept.forEach(this::log);
        if (!lost.isEmpty()) {
            lastApplied = kept.isEmpty() ? null : kept.getLast();
        }
        turnReadOnly();
        dropRelayLog();
        up = false;
        waiting = false;
        acknowledging = false;
        reading = false;
        connected = false;
        applying = false;
        starts++;
        return lost;
    }

    Sight.Seen look(long askedAt) {
        Map<ModelServer, Long> executed = new LinkedHashMap<>(applied);
        if (!mariaDb && !blocked.isEmpty()) {
            executed.put(this, blocked.getFirst().number - 1);
        }
        return new Sight.Seen(
                askedAt,
                InetSocketAddress.createUnresolved(name, address.port()),
                origin,
                writable,
                durable,
                history(executed),
                replication(),
                new SemiSync(waiting, waiting, replicas, blocked.size(), acknowledged, acknowledging),
                0,
                "");
    }

    private Replication replication() {
        if (source == null) {
            return Replication.NONE;
        }
        Replication.Reading state = !reading
                ? Replication.Reading.STOPPED
                : connected ? Replication.Reading.RUNNING : Replication.Reading.CONNECTING;
        History got =
                history(mariaDb && lastReceived != null ? Map.of(lastReceived.origin, lastReceived.number) : received);
        return new Replication(source.address, sourceOrigin, true, state, applying, false, got, readError, "");
    }

    private History history(Map<ModelServer, Long> last) {
        var text = new StringJoiner(",");
        last.forEach((server, number) -> {
            if (number > 0) {
                text.add(mariaDb ? "0-" + server.origin + "-" + number : server.origin + ":1-" + number);
            }
        });
        return parsed.computeIfAbsent(text.toString(), History::parse);
    }
}
