package io.bdrproxy.replicator.verify;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.ddl.Logged;
import io.bdrproxy.replicator.table.Column;
import io.bdrproxy.replicator.table.Keys;
import io.bdrproxy.replicator.table.RowKey;
import io.bdrproxy.replicator.table.Table;
import io.bdrproxy.replicator.value.Buffer;
import io.bdrproxy.replicator.value.Doubles;
import io.bdrproxy.replicator.value.Json;
import io.bdrproxy.replicator.value.Kind;
import io.bdrproxy.replicator.value.Layout;
import io.bdrproxy.replicator.value.Row;
import io.bdrproxy.replicator.value.Type;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One table at the sites that have it, and what can be compared of it. An image is a row in the columns of the first
 * site, with a digest in place of each long value, and without the columns that are not compared.
 */
final class Shape {
    private static final int LONGEST_INLINE = 1024;
    private static final Set<Kind> UNBOUNDED = EnumSet.of(Kind.TEXT, Kind.BLOB, Kind.JSON, Kind.GEOMETRY, Kind.VECTOR);

    private final ObjectName name;
    private final Map<Party, Table> tables;
    private final List<Party> sites;
    private final Map<Party, Map<String, Column>> byName = new HashMap<>();
    private final Table model;
    private final boolean keyed;
    private final List<Column> compared = new ArrayList<>();
    private final BitSet digested = new BitSet();
    private final Set<String> leftOut = new TreeSet<>();
    private final Keys keys;
    private final MessageDigest sha256 = Logged.sha256();

    Shape(ObjectName name, Map<Party, Table> tables) {
        this.name = name;
        this.tables = tables;
        sites = List.copyOf(tables.keySet());
        model = at(sites.getFirst());
        keys = new Keys(sites.getFirst().pipe());
        tables.forEach((site, table) -> {
            byName.put(site, table.columns().stream().collect(Collectors.toMap(Shape::folded, column -> column)));
            table.written().forEach(column -> leftOut.add(folded(column)));
        });
        keyed = model.hasKey()
                && tables.values().stream().map(Shape::keyOf).distinct().count() == 1
                && model.keyColumns().stream().allMatch(this::isComparable);
        for (Column column : model.columns()) {
            boolean identifies = keyed && model.keyColumns().contains(column);
            if ((identifies || leftOut.contains(folded(column))) && isComparable(column)) {
                compared.add(column);
                leftOut.remove(folded(column));
                digested.set(column.index(), !identifies && isLong(column));
            }
        }
    }

    private static String folded(Column column) {
        return Layout.folded(column.name());
    }

    private static List<String> keyOf(Table table) {
        return table.key().stream()
                .flatMap(key -> key.parts().stream())
                .map(part -> folded(part.column()) + " " + part.prefix() + " "
                        + part.column().collation().transform(Spelling::collation))
                .toList();
    }

    /** Whether equal values have equal bytes at every site. */
    private boolean isComparable(Column column) {
        Type own = column.type();
        return sites.stream()
                .map(site -> find(site, column))
                .allMatch(other -> other != null
                        && (other.type().kind() == own.kind()
                                || (other.type().kind().isText() && own.kind().isText()))
                        && other.type().scale() == own.scale()
                        && other.type().characterSet() == own.characterSet()
                        && other.type().labels().equals(own.labels()));
    }

    private @Nullable Column find(Party site, Column column) {
        return requireNonNull(byName.get(site)).get(folded(column));
    }

    /** The site's own column for one that is compared. */
    Column at(Party site, Column column) {
        return requireNonNull(find(site, column));
    }

    Table at(Party site) {
        return requireNonNull(tables.get(site));
    }

    /** Whether its values may be too long to be put side by side. */
    boolean isLong(Column column) {
        return sites.stream()
                .map(site -> at(site, column).type())
                .anyMatch(type -> UNBOUNDED.contains(type.kind()) || type.size() > LONGEST_INLINE);
    }

    boolean isDigested(Column column) {
        return digested.get(column.index());
    }

    ObjectName name() {
        return name;
    }

    List<Party> sites() {
        return sites;
    }

    /** The first site's table, whose columns an image has. */
    Table model() {
        return model;
    }

    /** If not, the whole row is its identity, and a site may have several of it. */
    boolean isKeyed() {
        return keyed;
    }

    List<Column> compared() {
        return compared;
    }

    /** The columns that a site lacks, or has in a type that cannot be compared. */
    Set<String> leftOut() {
        return leftOut;
    }

    /** Whether a row of one site fits every other as it is. */
    boolean isUniform() {
        return leftOut.isEmpty()
                && sites.stream()
                        .allMatch(site -> at(site).hasKey() == keyed
                                && compared.stream()
                                        .allMatch(column ->
                                                at(site, column).type().equals(column.type())));
    }

    /** From a site's row, which may lack all but the key. */
    Row image(Party site, Row row) {
        byte[] @Nullable [] values = blank(model);
        for (Column column : compared) {
            byte[] value = row.get(at(site, column).index());
            if (value != null && !Row.isAbsent(value) && isDigested(column)) {
                byte[] bytes = column.type().kind() == Kind.JSON ? Json.text(value) : value;
                value = HexFormat.of().formatHex(sha256.digest(bytes)).getBytes(US_ASCII);
            }
            values[column.index()] = value;
        }
        return new Row(values);
    }

    /** From a result whose first values are those of these columns. */
    Row image(List<Column> columns, Row result) {
        byte[] @Nullable [] values = blank(model);
        for (int i = 0; i < columns.size(); i++) {
            values[columns.get(i).index()] = result.get(i);
        }
        return new Row(values);
    }

    /** One site's row, in the columns of another. */
    Row moved(Row row, Party from, Party to) {
        byte[] @Nullable [] values = blank(at(to));
        for (Column column : at(to).columns()) {
            Column origin = find(from, column);
            if (origin != null) {
                values[column.index()] = row.get(origin.index());
            }
        }
        return new Row(values);
    }

    private static byte[] @Nullable [] blank(Table table) {
        byte[] @Nullable [] values = new byte[table.columns().size()][];
        Arrays.fill(values, Row.ABSENT);
        return values;
    }

    /** For each image, what tells it from other rows. */
    List<RowKey> identities(List<Row> images) throws SQLException {
        return keyed
                ? keys.of(model, images)
                : images.stream().map(this::digest).toList();
    }

    private RowKey digest(Row image) {
        var out = new Buffer();
        for (Column column : compared) {
            byte[] value = image.get(column.index());
            if (value != null && column.type().kind().isFloating()) {
                double number = Doubles.parse(value);
                boolean unsigned = column.type().kind() == Kind.DOUBLE && column.is(Column.Trait.HIDES_NEGATIVE_ZERO);
                value = Double.toString(unsigned ? number + 0.0 : number).getBytes(US_ASCII);
            }
            out.littleEndian(value == null ? -1 : value.length, 4).add(value == null ? Row.ABSENT : value);
        }
        ByteBuffer digest = ByteBuffer.wrap(sha256.digest(out.take()));
        return new RowKey(digest.getLong(), digest.getLong());
    }

    List<Column> differences(Row one, Row other) {
        return compared.stream().filter(column -> !column.same(one, other)).toList();
    }

    /** A JSON object of those of the columns that the image holds whole. */
    String describe(Row image, List<Column> columns) {
        byte[] @Nullable [] values = blank(model);
        columns.stream()
                .filter(column -> !isDigested(column))
                .forEach(column -> values[column.index()] = image.get(column.index()));
        return model.describe(new Row(values));
    }

    String describeKey(Row image) {
        return describe(image, keyed ? model.keyColumns() : compared);
    }
}
