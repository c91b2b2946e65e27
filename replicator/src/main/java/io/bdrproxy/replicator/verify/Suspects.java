package io.bdrproxy.replicator.verify;

import static java.util.Objects.requireNonNull;

import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.Waiting;
import io.bdrproxy.replicator.binlog.Event;
import io.bdrproxy.replicator.binlog.Rows;
import io.bdrproxy.replicator.fold.Content;
import io.bdrproxy.replicator.table.Column;
import io.bdrproxy.replicator.table.RowKey;
import io.bdrproxy.replicator.value.Row;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Consumer;

/** Collects one table's suspects, and decides about them a batch at a time. */
final class Suspects {
    static final Duration BETWEEN_LOOKS = Duration.ofMillis(100);

    private static final Duration POLL = Duration.ofMillis(20);
    private static final int BATCH_ROWS = 5000;
    private static final long BATCH_VALUES = 100_000;
    /** Enough for a row at rest, however short the patience. */
    private static final int LEAST_LOOKS = 3;

    @FunctionalInterface
    interface Differences {
        void accept(List<Verdict.Different> rows) throws SQLException, Stop;
    }

    private final Parties parties;
    private final Shape shape;
    private final Duration patience;
    private final Consumer<News> news;
    private final Differences differences;
    private final Map<RowKey, Inquiry> open = new LinkedHashMap<>();
    private final Set<RowKey> stoppedAt = new HashSet<>();

    Suspects(Parties parties, Shape shape, Duration patience, Consumer<News> news, Differences differences) {
        this.parties = parties;
        this.shape = shape;
        this.patience = patience;
        this.news = news;
        this.differences = differences;
    }

    /** Adds the rows of the transaction at which a link has stopped, which may be at fault although they look equal. */
    void addStoppedAt(Lane lane) throws SQLException, Stop {
        var rows = new LoggedRows(shape, lane.target());
        try (Tail tail = Tail.ahead(lane, Tail.only(List.of(shape.name())), parties.scratch())) {
            tail.read(step -> {
                boolean found = step.gtid().toString().equals(lane.row().stoppedAt());
                if (found && step.content() instanceof Content.Writes writes) {
                    for (Event event : writes.body().events()) {
                        if (event instanceof Rows changes
                                && parties.common(changes.table().name()).equals(shape.name())) {
                            addAll(lane, readable(rows, changes));
                        }
                    }
                }
                return !found;
            });
        }
    }

    /** The trail finds the others too, and lets nothing be decided behind them. */
    private static List<LoggedRows.Touch> readable(LoggedRows rows, Rows changes) throws SQLException {
        try {
            return rows.read(changes);
        } catch (Stop unreadable) {
            return List.of();
        }
    }

    private void addAll(Lane lane, List<LoggedRows.Touch> touches) throws SQLException, Stop {
        for (LoggedRows.Touch touch : touches) {
            Row before = touch.before();
            Row whole = shape.isKeyed() || before == null
                    ? null
                    : shape.moved(before, lane.target(), shape.sites().getFirst());
            if ((shape.isKeyed() || whole != null) && stoppedAt.add(touch.key())) {
                put(new Suspect(touch.key(), touch.image(), null, whole));
            }
        }
    }

    void add(Suspect suspect) throws SQLException, Stop {
        if (!stoppedAt.contains(suspect.key())) {
            put(suspect);
        }
    }

    private void put(Suspect suspect) throws SQLException, Stop {
        open.putIfAbsent(suspect.key(), new Inquiry(shape, suspect));
        if (open.size() >= Math.min(BATCH_ROWS, BATCH_VALUES / shape.compared().size())) {
            decide();
        }
    }

    void decide() throws SQLException, Stop {
        List<Verdict.Different> found = new ArrayList<>();
        long deadline = System.nanoTime() + patience.toNanos();
        try (var flights = new Flights(parties, shape, Set.copyOf(open.keySet()))) {
            List<String> interventions = List.of();
            for (int look = 1; !open.isEmpty(); look++) {
                flights.beforeReading();

                List<String> now = flights.interventions();
                if (!now.equals(interventions)) {
                    interventions = now;
                    open.values().forEach(Inquiry::forgetProbes);
                }
                look(flights, look > 1, look >= LEAST_LOOKS && System.nanoTime() - deadline > 0, found);
                if (!open.isEmpty()) {
                    Waiting.pause(BETWEEN_LOOKS);
                    while (System.nanoTime() - deadline < 0 && !flights.haveLanded()) {
                        Waiting.pause(POLL);
                    }
                }
            }
        }
        if (!found.isEmpty()) {
            found.forEach(difference -> news.accept(describe(difference)));
            differences.accept(found);
        }
    }

    private void look(Flights flights, boolean again, boolean last, List<Verdict.Different> found)
            throws SQLException, Stop {
        Map<RowKey, Map<Party, Reading>> readings = Readings.everywhere(
                shape, open.values().stream().map(Inquiry::row).toList());
        open.keySet()
                .removeIf(key -> !stoppedAt.contains(key) && Inquiry.agree(shape, requireNonNull(readings.get(key))));
        if (open.isEmpty()) {
            return;
        }
        flights.afterReading();
        for (Inquiry inquiry : List.copyOf(open.values())) {
            Suspect row = inquiry.row();
            switch (inquiry.look(requireNonNull(readings.get(row.key())), flights)) {
                case Verdict.Equal equal -> open.remove(row.key());
                case Verdict.Different different -> {
                    open.remove(row.key());
                    found.add(different);
                }
                case Verdict.Open(String reason, boolean hopeless) -> {
                    if (last || (again && hopeless)) {
                        open.remove(row.key());
                        news.accept(new News.UndecidedRows(shape.name(), shape.describeKey(row.image()), reason));
                    }
                }
            }
        }
    }

    private News describe(Verdict.Different difference) {
        Map<Party, Reading> shown = new LinkedHashMap<>(difference.readings());
        var remark = new StringJoiner("; ");
        for (Verdict.Block block : difference.blocks()) {
            shown.replace(block.lane().source(), block.expected());
            remark.add(block.lane().name() + " cannot apply "
                    + block.writes().first().gtid() + ", before which "
                    + block.lane().origin() + " had the row as shown");
        }
        List<Row> images = shown.values().stream()
                .map(Reading::image)
                .filter(Objects::nonNull)
                .toList();
        List<Column> columns = shape.compared().stream()
                .filter(column -> images.stream().anyMatch(image -> !column.same(image, images.getFirst())))
                .toList();
        Map<String, Long> copies = new LinkedHashMap<>();
        Map<String, String> values = new LinkedHashMap<>();
        shown.forEach((site, reading) -> {
            copies.put(site.site(), reading.copies());
            if (reading.image() != null && !columns.isEmpty()) {
                values.put(site.site(), shape.describe(reading.image(), columns));
            }
        });
        return new News.RowDifference(
                shape.name(),
                shape.describeKey(difference.row().image()),
                columns.stream().map(Column::name).toList(),
                copies,
                values,
                remark.toString());
    }
}
