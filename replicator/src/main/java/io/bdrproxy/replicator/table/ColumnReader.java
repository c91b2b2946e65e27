package io.bdrproxy.replicator.table;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.value.CharacterSet;
import io.bdrproxy.replicator.value.Kind;
import io.bdrproxy.replicator.value.Row;
import io.bdrproxy.replicator.value.Type;
import io.bdrproxy.replicator.write.Pipe;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads a table's columns from the catalogue. */
final class ColumnReader {
    private static final String QUERY = """
            SELECT COLUMN_NAME, DATA_TYPE, COLUMN_TYPE, EXTRA, IS_NULLABLE, COLUMN_DEFAULT IS NOT NULL AS HAS_DEFAULT, CHARACTER_OCTET_LENGTH,
                NUMERIC_PRECISION, NUMERIC_SCALE, DATETIME_PRECISION, CHARACTER_SET_NAME, COLLATION_NAME
            FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? ORDER BY ORDINAL_POSITION""";

    private static final String TRIAL = "`_bdr`.`label_trial`";
    private static final Pattern LABEL = Pattern.compile("'((?:[^']++|'')*+)'");

    private final Pipe pipe;
    private final ObjectName table;
    private final List<String> unknown = new ArrayList<>();
    private int count;

    ColumnReader(Pipe pipe, ObjectName table) {
        this.pipe = pipe;
        this.table = table;
    }

    List<Column> read() throws SQLException {
        return Queries.list(pipe.connection(), QUERY, this::column, table.schema(), table.name());
    }

    /** The columns whose types links do not know. They are given as BLOBs. */
    List<String> unknown() {
        return unknown;
    }

    private Column column(ResultSet row) throws SQLException {
        String extra = Objects.toString(row.getString("EXTRA"), "").toLowerCase(Locale.ROOT);
        boolean nullable = row.getString("IS_NULLABLE").equals("YES");
        Type type = type(row);
        Set<Column.Trait> traits = EnumSet.noneOf(Column.Trait.class);
        Map.of(
                        Column.Trait.NULLABLE,
                        nullable,
                        Column.Trait.OPTIONAL,
                        (nullable || row.getBoolean("HAS_DEFAULT")) && !extra.contains("auto_increment"),
                        Column.Trait.GENERATED,
                        extra.contains("virtual generated") || extra.contains("stored generated"),
                        Column.Trait.VIRTUAL,
                        extra.contains("virtual generated"),
                        Column.Trait.SELF_UPDATING,
                        extra.contains("on update"),
                        Column.Trait.HIDES_NEGATIVE_ZERO,
                        type.kind().isFloating() && pipe.server().mariaDb(),
                        Column.Trait.ZEROFILL,
                        type.unsigned() && row.getString("COLUMN_TYPE").contains("zerofill"))
                .forEach((trait, holds) -> {
                    if (holds) {
                        traits.add(trait);
                    }
                });
        return new Column(
                count++,
                row.getString("COLUMN_NAME"),
                type,
                Objects.toString(row.getString("COLLATION_NAME"), ""),
                traits);
    }

    private Type type(ResultSet row) throws SQLException {
        String column = row.getString("COLUMN_NAME");
        String name = row.getString("DATA_TYPE");
        String whole = row.getString("COLUMN_TYPE");
        Optional<CharacterSet> known =
                CharacterSet.named(Objects.toString(row.getString("CHARACTER_SET_NAME"), "binary"));
        Optional<Kind> found = kind(name).filter(any -> known.isPresent());
        if (found.isEmpty()) {
            unknown.add(column + " " + whole);
        }
        Kind kind = found.orElse(Kind.BLOB);
        CharacterSet set = known.orElse(CharacterSet.BINARY);
        if (kind == Kind.ENUM || kind == Kind.SET) {
            return new Type(kind, 0, 0, false, set, labels(column, kind, whole, set), false);
        }
        long size = switch (kind) {
            case INTEGER ->
                name.equals("bigint")
                        ? 8
                        : List.of("tinyint", "smallint", "mediumint", "int").indexOf(name) + 1;
            case DECIMAL, BIT -> row.getLong("NUMERIC_PRECISION");
            case FLOAT, DOUBLE -> whole.contains(",") ? row.getLong("NUMERIC_PRECISION") : 0;
            case YEAR -> whole.contains("(2)") ? 2 : 0;
            case TEXT, BLOB ->
                (1L
                                << (name.startsWith("tiny")
                                        ? 8
                                        : name.startsWith("medium") ? 24 : name.startsWith("long") ? 32 : 16))
                        - 1;
            case JSON, GEOMETRY -> 0xFFFF_FFFFL;
            case INET4 -> 4;
            case INET6, UUID -> 16;
            default -> row.getLong("CHARACTER_OCTET_LENGTH");
        };
        int scale = row.getInt("NUMERIC_SCALE") + row.getInt("DATETIME_PRECISION");
        return new Type(kind, size, scale, whole.contains("unsigned"), set, List.of(), whole.contains("COMPRESSED"));
    }

    private Optional<Kind> kind(String name) {
        return switch (name) {
            case "tinyint", "smallint", "mediumint", "int", "bigint" -> Optional.of(Kind.INTEGER);
            case "tinytext", "mediumtext", "longtext" -> Optional.of(Kind.TEXT);
            case "tinyblob", "mediumblob", "longblob" -> Optional.of(Kind.BLOB);
            case "point",
                    "linestring",
                    "polygon",
                    "multipoint",
                    "multilinestring",
                    "multipolygon",
                    "geometrycollection",
                    "geomcollection" -> Optional.of(Kind.GEOMETRY);
            // MariaDB stores and logs a vector as it does VARBINARY.
            case "vector" -> Optional.of(pipe.server().mariaDb() ? Kind.VARBINARY : Kind.VECTOR);
            default ->
                Stream.of(Kind.values())
                        .filter(kind -> kind.name().equalsIgnoreCase(name))
                        .findAny();
        };
    }

    private List<String> labels(String column, Kind kind, String definition, CharacterSet set) throws SQLException {
        List<String> labels = LABEL.matcher(definition)
                .results()
                .map(label -> label.group(1).replace("''", "'"))
                .toList();
        boolean ascii = definition.chars().allMatch(character -> character < 0x80);
        if (!definition.contains("?")
                && !definition.contains("\\")
                && !definition.matches("(?s).*[(,]x'.*")
                && (ascii || set.isConvertible())) {
            return labels;
        }
        // The catalogue has a question mark for what utf8mb3 lacks. A copy of the column gives the members themselves.
        String quoted = ObjectName.quote(column);
        pipe.ask("DROP TEMPORARY TABLE IF EXISTS " + TRIAL);
        // Strict mode refuses members that the collation calls equal.
        pipe.askLeniently("CREATE TEMPORARY TABLE " + TRIAL + " (n SERIAL PRIMARY KEY) SELECT " + quoted + " AS v FROM "
                + table.quoted() + " LIMIT 0");
        pipe.ask(IntStream.range(0, labels.size())
                .mapToObj(i -> "(" + (i + 1) + "," + Long.toUnsignedString(kind == Kind.ENUM ? i + 1 : 1L << i) + ")")
                .collect(joining(",", "INSERT INTO " + TRIAL + " (n, v) VALUES ", "")));
        List<Row> members = pipe.ask("SELECT v FROM " + TRIAL + " ORDER BY n");
        pipe.ask("DROP TEMPORARY TABLE " + TRIAL);
        return members.stream()
                .map(member -> set.label(requireNonNull(member.get(0))))
                .toList();
    }
}
