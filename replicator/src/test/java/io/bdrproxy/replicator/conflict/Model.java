package io.bdrproxy.replicator.conflict;

import io.bdrproxy.cluster.gtid.Gtid;
import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.replicator.fold.Content;
import io.bdrproxy.replicator.fold.Progress;
import io.bdrproxy.replicator.fold.SiteState;
import io.bdrproxy.replicator.fold.Step;
import io.bdrproxy.replicator.fold.Version;
import io.bdrproxy.replicator.table.RowKey;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Sites that write, apply and restart in a seeded order, on the real clock, versions, anchors and rule. */
final class Model {
    private static final int KEYS = 4;

    /** Values are few, so that a row often returns to an earlier one. 0 is no row. */
    private static final int VALUES = 3;

    /** The safeguards, which a test may take away to show that it would notice. */
    enum Without {
        NOTHING,
        RAISED_CLOCK,
        DEPENDENCY_WAIT,
        LOCAL_READER_WAIT
    }

    private record Write(RowKey key, int before, int after, Version version) {}

    private record Logged(boolean own, List<Write> writes, Step step) {}

    private final Random random;
    private final Without without;
    private final Path scratch;
    private final List<Site> sites = new ArrayList<>();
    private final List<Link> links = new ArrayList<>();
    private long seconds = 100;
    int conflicts;
    boolean drifted;

    Model(long seed, Without without, Path scratch) {
        this.random = new Random(seed);
        this.without = without;
        this.scratch = scratch;
        for (int i = 2 + random.nextInt(3); i > 0; i--) {
            sites.add(new Site("site" + i));
        }
        for (Site target : sites) {
            sites.stream()
                    .filter(source -> !source.equals(target))
                    .forEach(source -> links.add(new Link(source, target)));
        }
    }

    /** Returns the different contents that the sites end with. */
    Set<Map<RowKey, Integer>> run() {
        for (int turn = 0; turn < 300; turn++) {
            seconds += random.nextInt(10) == 0 ? 1 : 0;
            Link link = links.get(random.nextInt(links.size()));
            switch (random.nextInt(10)) {
                case 0, 1, 2 -> link.target.write();
                case 3 -> link.restart();
                default -> link.apply(1 + random.nextInt(6));
            }
        }
        boolean moved = true;
        while (moved) {
            moved = false;
            for (Link link : links) {
                moved |= link.apply(100);
            }
        }
        return sites.stream().map(site -> site.rows).collect(Collectors.toSet());
    }

    private final class Site {
        final String name;
        final long skew = random.nextInt(3) == 0 ? random.nextInt(60) - 30 : 0;
        final Map<RowKey, Integer> rows = new HashMap<>();
        final List<Logged> log = new ArrayList<>();
        SiteState state = SiteState.at(GtidPosition.EMPTY);

        Site(String name) {
            this.name = name;
            IntStream.range(0, KEYS).forEach(key -> rows.put(new RowKey(key, key), 0));
        }

        void write() {
            SiteState next = state.writing(TimeUnit.SECONDS.toMicros(seconds + skew - random.nextInt(2)));
            List<Write> writes = new ArrayList<>();
            for (int i = random.nextInt(3); i >= 0; i--) {
                int number = random.nextInt(KEYS);
                var key = new RowKey(number, number);
                int before = rows.get(key);
                int after = (before + 1 + random.nextInt(VALUES - 1)) % VALUES;
                rows.put(key, after);
                writes.add(new Write(key, before, after, new Version(next.clock(), name)));
            }
            append(true, writes, next);
        }

        void append(boolean own, List<Write> writes, SiteState next) {
            Gtid gtid = Gtid.parse("0-1-" + (log.size() + 1));
            SiteState after = next.passing(gtid);
            log.add(new Logged(own, writes, new Step(gtid, 0, new Content.Nothing(), state, after, after)));
            state = after;
        }
    }

    private final class Link {
        final Site source;
        final Site target;
        int position;
        long applied;
        SiteState checkpoint = SiteState.at(GtidPosition.EMPTY);
        SiteState anchor = checkpoint;
        LocalWrites local;
        int read;

        Link(Site source, Site target) {
            this.source = source;
            this.target = target;
            restart();
        }

        void restart() {
            Set<String> rivals = sites.stream()
                    .filter(site -> !site.equals(source))
                    .map(site -> site.name)
                    .collect(Collectors.toSet());
            local = new LocalWrites(target.name, source.name, rivals, anchor, scratch);
            read = anchor.position().isEmpty()
                    ? 0
                    : (int) anchor.position().domains().get(0L).sequence();
        }

        boolean apply(int most) {
            int lag = without == Without.LOCAL_READER_WAIT ? random.nextInt(2) : 0;
            for (; read < target.log.size() - lag; read++) {
                Logged logged = target.log.get(read);
                logged.writes().forEach(write -> local.wrote(write.key(), write.version(), write.before() == 0));
                local.passed(logged.step());
            }
            SiteState nextAnchor = local.acknowledge(checkpoint, List.of(), Instant.EPOCH);
            Map<RowKey, Latest> won = new HashMap<>();
            List<Write> written = new ArrayList<>();
            int start = position;
            boolean carried = false;
            for (; position < Math.min(source.log.size(), start + most); position++) {
                Logged logged = source.log.get(position);
                SiteState seen = logged.step().after();
                if (logged.own()) {
                    if (mustWait(seen)) {
                        break;
                    }
                    logged.writes().forEach(write -> apply(write, seen, won, written));
                    applied = seen.clock();
                    carried = true;
                }
                checkpoint = seen;
            }
            if (carried || (position > start && random.nextInt(4) == 0)) {
                anchor = nextAnchor;
                long raise = without == Without.RAISED_CLOCK ? 0 : applied;
                target.append(
                        false,
                        written,
                        target.state.having(source.name, new Progress(1, checkpoint.clock(), raise, 0)));
            }
            return position > start;
        }

        private boolean mustWait(SiteState seen) {
            return without != Without.DEPENDENCY_WAIT
                    && seen.peers().entrySet().stream()
                            .filter(peer -> !peer.getKey().equals(target.name)
                                    && peer.getValue().applied() != 0)
                            .anyMatch(peer -> !target.state.hasSeen(
                                    new Version(peer.getValue().applied(), peer.getKey())));
        }

        private void apply(Write write, SiteState seen, Map<RowKey, Latest> won, List<Write> written) {
            Standing standing =
                    Standing.of(write.version(), seen, won.getOrDefault(write.key(), local.latest(write.key())));
            if (standing == Standing.FOLLOWS) {
                drifted |= target.rows.get(write.key()) != write.before();
            } else {
                conflicts++;
            }
            if (standing != Standing.LOSES) {
                won.put(write.key(), new Latest(write.version(), 0));
                target.rows.put(write.key(), write.after());
                written.add(write);
            }
        }
    }
}
