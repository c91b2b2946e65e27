package io.bdrproxy.replicator.verify;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.table.Column;
import io.bdrproxy.replicator.table.RowKey;
import io.bdrproxy.replicator.value.Row;
import io.bdrproxy.replicator.write.Lookups;
import io.bdrproxy.replicator.write.Pipe;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads suspects at one site, with no lock. */
final class Readings {
    private static final int HASHES_A_QUERY = 5000;
    private static final int FEW_COPIES = 4;

    private final Shape shape;
    private final Party site;
    private final Pipe pipe;
    private final Checksums sql;

    Readings(Shape shape, Party site, Pipe pipe) {
        this.shape = shape;
        this.site = site;
        this.pipe = pipe;
        sql = new Checksums(shape, site);
    }

    /** For each suspect, a reading at each site. */
    static Map<RowKey, Map<Party, Reading>> everywhere(Shape shape, Collection<Suspect> suspects)
            throws SQLException, Stop {
        List<List<Row>> results =
                Party.await(Party.submit(shape.sites(), site -> pipe -> new Readings(shape, site, pipe).ask(suspects)));
        Map<RowKey, Map<Party, Reading>> readings = new HashMap<>();
        for (int i = 0; i < results.size(); i++) {
            Party site = shape.sites().get(i);
            match(shape, suspects, results.get(i))
                    .forEach((key, reading) -> readings.computeIfAbsent(key, first -> new LinkedHashMap<>())
                            .put(site, reading));
        }
        return readings;
    }

    Map<RowKey, Reading> read(Collection<Suspect> suspects) throws SQLException, Stop {
        return match(shape, suspects, ask(suspects));
    }

    /** With a key: the image and the bytes. Without: what {@link #label} gives, the copies and the bytes. */
    private List<Row> ask(Collection<Suspect> suspects) throws SQLException, Stop {
        if (shape.isKeyed()) {
            return new Lookups(pipe)
                    .withKeys(
                            shape.at(site), sql.values(shape.compared()) + ", " + sql.digestedBytes(), keys(suspects));
        }
        Map<String, String> labels = new HashMap<>();
        for (Suspect suspect : suspects) {
            hash(suspect).ifPresent(hash -> labels.put(hash, label(suspect)));
        }
        return having(labels.keySet(), sql.ofRow() + ", COUNT(*), MAX(" + sql.digestedBytes() + ")", " GROUP BY 1")
                .stream()
                .map(row -> new Row(
                        new byte[][] {requireNonNull(labels.get(row.text(0))).getBytes(US_ASCII), row.get(1), row.get(2)
                        }))
                .toList();
    }

    private static String label(Suspect suspect) {
        return suspect.key().toString();
    }

    private Optional<String> hash(Suspect suspect) throws SQLException, Stop {
        Row whole = suspect.whole();
        return whole == null
                ? Optional.ofNullable(suspect.hash())
                : new Lookups(pipe)
                        .equalTo(shape.at(site), sql.ofRow(), own(whole))
                        .map(row -> row.text(0));
    }

    private static Map<RowKey, Reading> match(Shape shape, Collection<Suspect> suspects, List<Row> results)
            throws SQLException {
        Map<RowKey, Reading> readings = new HashMap<>();
        suspects.forEach(suspect -> readings.put(suspect.key(), Reading.NONE));
        if (shape.isKeyed()) {
            List<Row> images = results.stream()
                    .map(row -> shape.image(shape.compared(), row))
                    .toList();
            List<RowKey> keys = shape.identities(images);
            for (int i = 0; i < keys.size(); i++) {
                readings.put(
                        keys.get(i),
                        new Reading(
                                images.get(i),
                                1,
                                Long.parseLong(
                                        results.get(i).text(shape.compared().size()))));
            }
        } else {
            Map<String, Suspect> byLabel =
                    suspects.stream().collect(Collectors.toMap(Readings::label, suspect -> suspect));
            for (Row row : results) {
                Suspect suspect = requireNonNull(byLabel.get(row.text(0)));
                readings.put(
                        suspect.key(),
                        new Reading(suspect.image(), Long.parseLong(row.text(1)), Long.parseLong(row.text(2))));
            }
        }
        return readings;
    }

    /** Rows in the site's columns that hold the suspects' keys. */
    List<Row> keys(Collection<Suspect> suspects) {
        return suspects.stream().map(suspect -> own(suspect.image())).toList();
    }

    private Row own(Row row) {
        return shape.moved(row, shape.sites().getFirst(), site);
    }

    /** The rows themselves, in the site's columns. */
    Map<RowKey, Row> whole(Collection<Suspect> suspects, Map<RowKey, Reading> readings) throws SQLException, Stop {
        String columns = shape.at(site).columns().stream().map(Column::select).collect(joining(", "));
        return byIdentity(select(columns, suspects, readings));
    }

    /** Those whose JSON documents hold a value that cannot be copied, since the server gives out only their text. */
    Set<RowKey> withTypedDocuments(Collection<Suspect> suspects, Map<RowKey, Reading> readings)
            throws SQLException, Stop {
        Optional<String> count = sql.typedValues();
        if (count.isEmpty()) {
            return Set.of();
        }
        return Set.copyOf(shape.identities(
                select(sql.values(shape.compared()) + ", " + count.get(), suspects, readings).stream()
                        .filter(row -> !row.text(shape.compared().size()).equals("0"))
                        .map(row -> shape.image(shape.compared(), row))
                        .toList()));
    }

    private List<Row> select(String expressions, Collection<Suspect> suspects, Map<RowKey, Reading> readings)
            throws SQLException, Stop {
        if (shape.isKeyed()) {
            return new Lookups(pipe).withKeys(shape.at(site), expressions, keys(suspects));
        }
        Map<String, Long> counts = new HashMap<>();
        for (Suspect suspect : suspects) {
            hash(suspect)
                    .ifPresent(hash -> counts.put(
                            hash, requireNonNull(readings.get(suspect.key())).copies()));
        }
        return List.copyOf(samples(expressions, counts).values());
    }

    Map<RowKey, Row> byIdentity(List<Row> rows) throws SQLException {
        List<RowKey> keys = shape.identities(
                rows.stream().map(row -> shape.image(site, row)).toList());
        Map<RowKey, Row> found = new HashMap<>();
        for (int i = 0; i < keys.size(); i++) {
            found.put(keys.get(i), rows.get(i));
        }
        return found;
    }

    /** Those expressions of one row for each hash. GROUP BY would put the values through a table that changes some. */
    Map<String, Row> samples(String expressions, Map<String, Long> copies) throws SQLException {
        String selection = expressions + ", " + sql.ofRow();
        List<String> few = new ArrayList<>();
        List<Row> rows = new ArrayList<>();
        for (Map.Entry<String, Long> hash : copies.entrySet()) {
            if (hash.getValue() <= FEW_COPIES) {
                few.add(hash.getKey());
            } else {
                rows.addAll(having(List.of(hash.getKey()), selection, " LIMIT 1"));
            }
        }
        rows.addAll(having(few, selection, ""));
        return rows.stream()
                .collect(Collectors.toMap(row -> row.text(row.size() - 1), row -> row, (first, second) -> first));
    }

    private List<Row> having(Collection<String> hashes, String selection, String ending) throws SQLException {
        List<String> all = List.copyOf(hashes);
        List<Row> rows = new ArrayList<>();
        for (int from = 0; from < all.size(); from += HASHES_A_QUERY) {
            String list = String.join("','", all.subList(from, Math.min(all.size(), from + HASHES_A_QUERY)));
            rows.addAll(pipe.ask(
                    "SELECT " + selection + sql.from() + " WHERE " + sql.ofRow() + " IN ('" + list + "')" + ending));
        }
        return rows;
    }
}
