package io.bdrproxy.replicator.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.binlog.TableMap;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads one table map. The connector's reader fails on MariaDB's compressed columns, and decodes the members of an ENUM
 * without their character set.
 */
final class LayoutReader {
    private static final int SIGNS = 1;
    private static final int USUAL_COLLATION = 2;
    private static final int EACH_COLLATION = 3;
    private static final int NAMES = 4;
    private static final int SET_LABELS = 5;
    private static final int ENUM_LABELS = 6;
    private static final int KEY = 8;
    private static final int KEY_WITH_PREFIXES = 9;
    private static final int USUAL_LABEL_COLLATION = 10;
    private static final int EACH_LABEL_COLLATION = 11;

    private final TableMap map;
    private final byte[] codes;
    private final Cursor details;
    private final BitSet nullable;
    private final Map<Integer, Cursor> sections = new HashMap<>();
    private final Collations strings;
    private final Collations labels;
    private int signs;
    private int numbers;

    LayoutReader(TableMap map) {
        this.map = map;
        var in = new Cursor(map.body());
        in.skip(8);
        in.skip(in.packed() + 1);
        in.skip(in.packed() + 1);
        codes = in.take(in.packed());
        details = in.part(in.packed());
        nullable = BitSet.valueOf(in.take((codes.length + 7) / 8));
        while (in.hasMore()) {
            sections.put(in.next(), in.part(in.packed()));
        }
        strings = new Collations(section(USUAL_COLLATION), section(EACH_COLLATION));
        labels = new Collations(section(USUAL_LABEL_COLLATION), section(EACH_LABEL_COLLATION));
    }

    Layout read() throws Stop {
        Cursor names = section(NAMES);
        if (!names.hasMore()) {
            throw new Stop(
                    "rows of " + map.name()
                            + " were logged without the names of their columns; set binlog_row_metadata = FULL on the server that logged them");
        }
        List<Layout.Field> fields = new ArrayList<>();
        for (int i = 0; i < codes.length; i++) {
            String name = new String(names.take(names.packed()), UTF_8);
            fields.add(new Layout.Field(name, type(codes[i] & 0xFF, map.name() + "." + name), nullable.get(i)));
        }
        return new Layout(map.name(), fields, key());
    }

    private List<Integer> key() {
        List<Integer> key = new ArrayList<>();
        for (Cursor in = section(KEY); in.hasMore(); ) {
            key.add(in.packed());
        }
        for (Cursor in = section(KEY_WITH_PREFIXES); in.hasMore(); in.packed()) {
            key.add(in.packed());
        }
        Cursor.require(
                key.stream().allMatch(place -> place >= 0 && place < codes.length),
                "the primary key has no such column");
        return key;
    }

    private Type type(int code, String column) throws Stop {
        return switch (code) {
            case TypeCode.TINY -> Type.of(Kind.INTEGER, 1, 0, unsigned());
            case TypeCode.SHORT -> Type.of(Kind.INTEGER, 2, 0, unsigned());
            case TypeCode.INT24 -> Type.of(Kind.INTEGER, 3, 0, unsigned());
            case TypeCode.LONG -> Type.of(Kind.INTEGER, 4, 0, unsigned());
            case TypeCode.LONGLONG -> Type.of(Kind.INTEGER, 8, 0, unsigned());
            case TypeCode.DECIMAL -> Type.of(Kind.DECIMAL, details.next(), details.next(), unsigned());
            case TypeCode.FLOAT, TypeCode.DOUBLE ->
                Type.of(details.next() == 4 ? Kind.FLOAT : Kind.DOUBLE, 0, 0, unsigned());
            case TypeCode.YEAR -> Type.of(Kind.YEAR, 0, 0, unsigned());
            case TypeCode.BIT -> Type.of(Kind.BIT, details.next() + 8L * details.next(), 0, false);
            case TypeCode.DATE -> Type.of(Kind.DATE, 0, 0, false);
            case TypeCode.TIME -> Type.of(Kind.TIME, 0, details.next(), false);
            case TypeCode.DATETIME -> Type.of(Kind.DATETIME, 0, details.next(), false);
            case TypeCode.TIMESTAMP -> Type.of(Kind.TIMESTAMP, 0, details.next(), false);
            case TypeCode.VARCHAR -> string(Kind.VARCHAR, Kind.VARBINARY, details.littleEndian(2), false, column);
            case TypeCode.COMPRESSED_VARCHAR ->
                string(Kind.VARCHAR, Kind.VARBINARY, details.littleEndian(2) - 1, true, column);
            case TypeCode.BLOB, TypeCode.COMPRESSED_BLOB ->
                string(Kind.TEXT, Kind.BLOB, blobSize(), code != TypeCode.BLOB, column);
            case TypeCode.STRING -> fixed(details.next(), details.next(), column);
            case TypeCode.JSON -> Type.of(Kind.JSON, blobSize(), 0, false);
            case TypeCode.VECTOR -> string(Kind.VECTOR, Kind.VECTOR, blobSize(), false, column);
            // Only MariaDB gives a geometry a collation.
            case TypeCode.GEOMETRY ->
                map.server().mariaDb()
                        ? string(Kind.GEOMETRY, Kind.GEOMETRY, blobSize(), false, column)
                        : Type.of(Kind.GEOMETRY, blobSize(), 0, false);
            case TypeCode.OLD_TIME, TypeCode.OLD_DATETIME, TypeCode.OLD_TIMESTAMP ->
                throw new Stop(column
                        + " has an old format for times, whose length the log does not give; with mysql56_temporal_format = ON, run ALTER TABLE "
                        + map.name().quoted() + " FORCE");
            default ->
                throw new Stop(
                        column + " has type " + code + " in the log, which links cannot read; exclude the table");
        };
    }

    private long blobSize() {
        int width = details.next();
        Cursor.require(width >= 1 && width <= Integer.BYTES, "a BLOB has an impossible size");
        return (1L << (8 * width)) - 1;
    }

    private Type fixed(int code, int length, String column) throws Stop {
        if (code != TypeCode.ENUM && code != TypeCode.SET) {
            // Two more bits of the length are hidden in the code.
            return string(Kind.CHAR, Kind.BINARY, ((code & 0x30) ^ 0x30) << 4 | length, false, column);
        }
        CharacterSet set = labels.next(column);
        Cursor in = section(code == TypeCode.ENUM ? ENUM_LABELS : SET_LABELS);
        List<String> members = new ArrayList<>();
        for (int left = in.packed(); left > 0; left--) {
            members.add(set.label(in.take(in.packed())));
        }
        return new Type(code == TypeCode.ENUM ? Kind.ENUM : Kind.SET, 0, 0, false, set, List.copyOf(members), false);
    }

    private Type string(Kind text, Kind binary, long size, boolean compressed, String column) throws Stop {
        CharacterSet set = strings.next(column);
        return new Type(set == CharacterSet.BINARY ? binary : text, size, 0, false, set, List.of(), compressed);
    }

    private boolean unsigned() {
        signs = numbers++ % 8 == 0 ? section(SIGNS).next() : signs << 1;
        return (signs & 0x80) != 0;
    }

    private Cursor section(int code) {
        return sections.getOrDefault(code, new Cursor(new byte[0]));
    }

    /** The log gives either the usual collation with its exceptions, or that of each column. */
    private static final class Collations {
        private final Map<Integer, Integer> ids = new HashMap<>();
        private final int usual;
        private int position;

        Collations(Cursor withExceptions, Cursor each) {
            usual = withExceptions.hasMore() ? withExceptions.packed() : 0;
            while (withExceptions.hasMore()) {
                ids.put(withExceptions.packed(), withExceptions.packed());
            }
            while (each.hasMore()) {
                ids.put(ids.size(), each.packed());
            }
        }

        CharacterSet next(String column) throws Stop {
            int id = ids.getOrDefault(position++, usual);
            return CharacterSet.ofCollation(id)
                    .orElseThrow(() -> new Stop(column + " has collation " + id
                            + ", whose character set links do not know; use a built-in one, or exclude the table"));
        }
    }
}
