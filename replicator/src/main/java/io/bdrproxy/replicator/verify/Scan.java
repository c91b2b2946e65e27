package io.bdrproxy.replicator.verify;

import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.table.Column;
import io.bdrproxy.replicator.table.RowKey;
import io.bdrproxy.replicator.value.Row;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds the rows that look different: by checksums of chunks, then of smaller ones, and last of single rows. */
final class Scan {
    private static final int CHUNK_ROWS = 10_000;
    private static final int LISTED_ROWS = 700;
    private static final int MOST_LISTED_ROWS = 30_000;
    private static final int FAN = 16;
    private static final int ASKED_EVERY = 10;

    /** Ids for each row. It bounds how much too large a guessed chunk can be. */
    private static final int SPARSEST = 20;

    private static final int BUCKETS = 16_381;

    @FunctionalInterface
    interface Counter {
        void accept(long rows) throws SQLException;
    }

    private record Chunk(Span span, List<Future<List<Row>>> sums) {}

    private final Shape shape;
    private final int ahead;
    private final Suspect.Sink sink;
    private final Counter progress;
    /** GROUP_CONCAT may have cut a chunk with more rows than this short. */
    private final long safeRows;

    /** @param progress takes each count of rows that have been passed */
    Scan(Shape shape, int connections, Suspect.Sink sink, Counter progress) {
        this.shape = shape;
        this.ahead = 2 * connections;
        this.sink = sink;
        this.progress = progress;
        safeRows = shape.sites().stream()
                .mapToLong(site -> site.chunkBytes() / sql(site).widestRow())
                .min()
                .orElseThrow();
    }

    void run() throws SQLException, Stop {
        Span all = Span.of(shape);
        if (all.columns().isEmpty()) {
            progress.accept(byBuckets(all));
        } else {
            walk(all, shape.sites().getFirst(), Long.MAX_VALUE);
        }
    }

    private Checksums sql(Party site) {
        return new Checksums(shape, site);
    }

    private List<Future<List<Row>>> askAll(Function<Checksums, String> query) {
        return Party.submit(shape.sites(), site -> {
            String text = query.apply(sql(site));
            return pipe -> pipe.ask(text);
        });
    }

    /** Cuts the span, which has so many rows at the guide, into chunks. */
    private void walk(Span span, Party guide, long rows) throws SQLException, Stop {
        long step = Math.max(1, Math.min(Math.min(CHUNK_ROWS, safeRows / 2), rows / FAN));
        Deque<Chunk> running = new ArrayDeque<>();
        Span rest = span;
        Span previous = span;
        boolean guesses = rows == Long.MAX_VALUE && shape.model().keyColumns().size() == 1;
        for (int number = 0; rest != null; number++) {
            // Asking for an end takes the server a second pass over the rows.
            Optional<Row> guess =
                    guesses && number % ASKED_EVERY != 0 ? previous.nextEnd(SPARSEST * step) : Optional.empty();
            List<Row> end =
                    guess.isPresent() ? List.of(guess.get()) : guide.pipe().ask(rest.end(sql(guide), step));
            boolean last = end.isEmpty() || rest.startsAfter(end.getFirst());
            Span next = last ? rest : rest.endingAt(end.getFirst());
            previous = next;
            running.add(new Chunk(next, askAll(table -> table.ofChunk(next.where()))));
            rest = last ? null : rest.startingAfter(end.getFirst());
            while (running.size() > (last ? 0 : ahead)) {
                compare(running.remove(), rows);
            }
        }
    }

    private void compare(Chunk chunk, long outerRows) throws SQLException, Stop {
        List<Row> sums = Party.await(chunk.sums()).stream().map(List::getFirst).toList();
        List<Long> counts =
                sums.stream().map(sum -> Long.parseLong(sum.text(0))).toList();
        long most = Collections.max(counts);
        byte[] hash = sums.getFirst().get(1);
        boolean equal = most == 0
                || (most < safeRows && hash != null && sums.stream().allMatch(sum -> Arrays.equals(sum.get(1), hash)));
        if (!equal && most > LISTED_ROWS && most < outerRows / 2) {
            walk(chunk.span(), shape.sites().get(counts.indexOf(most)), most);
            return;
        }
        if (!equal && most > MOST_LISTED_ROWS) {
            byBuckets(chunk.span());
        } else if (!equal) {
            list(table -> chunk.span().where());
        }
        progress.accept(most);
    }

    /** For rows that no index cuts: one pass sums them by a hash, and others list those whose sums differ. Returns their count. */
    private long byBuckets(Span span) throws SQLException, Stop {
        Map<String, List<Row>> buckets = new HashMap<>();
        for (List<Row> site : Party.await(askAll(table -> table.ofBuckets(BUCKETS, span.where())))) {
            for (Row bucket : site) {
                buckets.computeIfAbsent(text(bucket, 0), first -> new ArrayList<>())
                        .add(bucket);
            }
        }
        List<String> unequal = new ArrayList<>();
        long total = 0;
        long rows = 0;
        for (Map.Entry<String, List<Row>> bucket : buckets.entrySet()) {
            List<Row> sums = bucket.getValue();
            long most = sums.stream()
                    .mapToLong(sum -> Long.parseLong(sum.text(1)))
                    .max()
                    .orElseThrow();
            total += most;
            if (sums.size() < shape.sites().size()
                    || sums.stream()
                                    .map(sum -> sum.text(1) + " " + sum.text(2))
                                    .distinct()
                                    .count()
                            > 1) {
                unequal.add(bucket.getKey());
                rows += most;
            }
            if (rows >= MOST_LISTED_ROWS) {
                list(span, unequal);
                rows = 0;
            }
        }
        list(span, unequal);
        return total;
    }

    private void list(Span span, List<String> buckets) throws SQLException, Stop {
        if (!buckets.isEmpty()) {
            list(table -> span.where() + " AND " + table.bucket(BUCKETS) + " IN (" + String.join(",", buckets) + ")");
            buckets.clear();
        }
    }

    private void list(Function<Checksums, String> where) throws SQLException, Stop {
        List<Column> key = shape.isKeyed() ? shape.model().keyColumns() : List.of();
        List<List<Row>> lists = Party.await(askAll(table -> shape.isKeyed()
                ? "SELECT " + table.values(key) + ", " + table.ofRow() + ", 1" + table.from() + where.apply(table)
                : "SELECT " + table.ofRow() + ", COUNT(*)" + table.from() + where.apply(table) + " GROUP BY 1"));
        List<Map<String, Long>> counts = new ArrayList<>();
        for (List<Row> list : lists) {
            Map<String, Long> own = new HashMap<>();
            for (Row row : list) {
                own.put(text(row, key.size()), Long.parseLong(row.text(key.size() + 1)));
            }
            counts.add(own);
        }
        Set<RowKey> told = new HashSet<>();
        for (int i = 0; i < lists.size(); i++) {
            List<Row> odd = lists.get(i).stream()
                    .filter(row -> counts.stream()
                                    .map(site -> site.get(row.text(key.size())))
                                    .distinct()
                                    .count()
                            > 1)
                    .toList();
            for (Suspect suspect :
                    shape.isKeyed() ? byKey(odd) : byHash(shape.sites().get(i), odd)) {
                if (told.add(suspect.key())) {
                    sink.accept(suspect);
                }
            }
        }
    }

    private List<Suspect> byKey(List<Row> listed) throws SQLException {
        List<Row> images = listed.stream()
                .map(row -> shape.image(shape.model().keyColumns(), row))
                .toList();
        List<RowKey> keys = shape.identities(images);
        return IntStream.range(0, keys.size())
                .mapToObj(i -> new Suspect(keys.get(i), images.get(i), null, null))
                .toList();
    }

    /** A row that the site has lost meanwhile is found again if another site has it. */
    private List<Suspect> byHash(Party site, List<Row> listed) throws SQLException {
        Map<String, Long> counts =
                listed.stream().collect(Collectors.toMap(row -> row.text(0), row -> Long.parseLong(row.text(1))));
        List<Suspect> suspects = new ArrayList<>();
        for (Map.Entry<String, Row> found : new Readings(shape, site, site.pipe())
                .samples(sql(site).values(shape.compared()), counts)
                .entrySet()) {
            Row image = shape.image(shape.compared(), found.getValue());
            suspects.add(new Suspect(shape.identities(List.of(image)).getFirst(), image, found.getKey(), null));
        }
        return suspects;
    }

    private static String text(Row row, int column) throws Stop {
        if (row.get(column) == null) {
            throw new Stop("a server gave no checksum for a row; its max_allowed_packet may be too small");
        }
        return row.text(column);
    }
}
