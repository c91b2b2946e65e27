package io.bdrproxy.replicator.write;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.table.Column;
import io.bdrproxy.replicator.table.Key;
import io.bdrproxy.replicator.table.Reference;
import io.bdrproxy.replicator.table.Table;
import io.bdrproxy.replicator.value.Buffer;
import io.bdrproxy.replicator.value.CharacterSet;
import io.bdrproxy.replicator.value.Doubles;
import io.bdrproxy.replicator.value.Json;
import io.bdrproxy.replicator.value.Kind;
import io.bdrproxy.replicator.value.Layout;
import io.bdrproxy.replicator.value.Row;
import io.bdrproxy.replicator.value.Type;
import java.sql.SQLException;
import java.util.List;

/** The WHERE clauses that find rows. */
final class Conditions {
    /** With more, MariaDB's optimiser may give up on the ranges. */
    private static final int KEY_VALUES = 1000;

    private final Draft draft;

    Conditions(Draft draft) {
        this.draft = draft;
    }

    /** The table's name, and a hint against a scan, which would lock every row. */
    static String byKey(Table table) {
        return table.name().quoted()
                + table.key()
                        .filter(Key::usable)
                        .map(key -> " FORCE INDEX (" + ObjectName.quote(key.index()) + ")")
                        .orElse("");
    }

    /** Finds the rows that have the keys of some rows from the first on, and returns how many it took. */
    int keys(Table table, List<Row> rows) throws SQLException, Stop {
        List<Key.Part> parts = table.key().orElseThrow().parts();
        Kind first = parts.getFirst().column().type().kind();
        boolean list = parts.size() == 1 && parts.getFirst().prefix() == 0 && !first.isFloating() && first != Kind.SET;
        Buffer sql = draft.sql().add(" WHERE ");
        if (list) {
            sql.add(parts.getFirst().column().quoted()).add(" IN (");
        }
        int count = 0;
        do {
            Row row = rows.get(count);
            if (list) {
                sql.repeat(',', count == 0 ? 0 : 1);
                draft.compared(parts.getFirst().column(), value(parts.getFirst(), row));
            } else {
                for (int i = 0; i < parts.size(); i++) {
                    sql.add(i > 0 ? " AND " : count > 0 ? " OR " : "");
                    part(parts.get(i), value(parts.get(i), row));
                }
            }
            count++;
        } while (count < rows.size() && count * parts.size() < KEY_VALUES && !draft.isFull());
        sql.add(list ? ")" : "");
        return count;
    }

    /** Finds the rows to which some children from the first on refer, and returns how many it took. */
    int parents(Table parent, Reference reference, List<Row> children) throws SQLException, Stop {
        Buffer sql = draft.sql().add(" WHERE FALSE");
        int count = 0;
        do {
            Row child = children.get(count++);
            sql.add(" OR TRUE");
            for (Column column : parent.columns()) {
                Column own = reference.columns().get(Layout.folded(column.name()));
                if (own == null) {
                    continue;
                }
                byte[] value = child.get(own.index());
                if (value == null || Row.isAbsent(value)) {
                    sql.add(" AND FALSE");
                } else {
                    write(" AND " + column.quoted() + "=", column, value, "");
                }
            }
        } while (count < children.size() && count * reference.columns().size() < KEY_VALUES && !draft.isFull());
        return count;
    }

    private static byte[] value(Key.Part part, Row row) throws Stop {
        byte[] value = row.get(part.column().index());
        if (value == null || row.isAbsent(part.column().index())) {
            throw new Stop("a row has no value for " + part.column() + ", which is in its table's key");
        }
        return value;
    }

    private void part(Key.Part part, byte[] value) throws SQLException, Stop {
        Column column = part.column();
        if (part.prefix() == 0) {
            write((defeatsIndex(column, value) ? column.select() : column.quoted()) + "=", column, value, "");
            return;
        }
        // Only the last term is the key's own rule; the others let the index be used. Wildcards just widen the range.
        String length = "," + part.prefix() + ")";
        write("(" + column.quoted() + "=", column, value, "");
        write(" OR " + column.quoted() + "=LEFT(", column, value, length);
        write(" OR " + column.quoted() + " LIKE CONCAT(REPLACE(LEFT(", column, value, length);
        write(",", column, sign(column, "\\"), "");
        write(",", column, sign(column, "_"), ")");
        write(",", column, sign(column, "%"), "))");
        write(" AND LEFT(" + column.quoted() + length + "=LEFT(", column, value, length);
    }

    private static byte[] sign(Column column, String ascii) {
        CharacterSet set = column.type().characterSet();
        return set.extendsAscii() ? ascii.getBytes(US_ASCII) : set.encode(ascii).orElse(ascii.getBytes(US_ASCII));
    }

    /** Comparing the column itself goes wrong for a SET that no double holds, and for a FLOAT(M,D) rounded out of its range. */
    private static boolean defeatsIndex(Column column, byte[] value) {
        Type type = column.type();
        if (type.kind().isFloating() && type.size() > 0) {
            double number = Doubles.parse(value);
            return Doubles.storedAs(number, type) != number;
        }
        return type.kind() == Kind.SET && Buffer.parse(value) >>> 53 != 0;
    }

    /** Finds one row that is this one byte for byte. */
    void whole(Table table, Row row) throws SQLException, Stop {
        Buffer sql = draft.sql().add(" WHERE TRUE");
        for (Column column : table.written()) {
            byte[] value = row.get(column.index());
            if (value == null) {
                sql.add(" AND " + column.quoted() + " IS NULL");
            } else if (!row.isAbsent(column.index())) {
                exactly(column, value);
            }
        }
        sql.add(" LIMIT 1");
    }

    private void exactly(Column column, byte[] value) throws SQLException, Stop {
        Kind kind = column.type().kind();
        String bytes = " AND CAST(" + column.select() + " AS BINARY)=";
        if (kind == Kind.CHAR || kind == Kind.VARCHAR) {
            // This one can use an index, but not tell letter case or padding.
            write(" AND " + column.quoted() + "=", column, value, "");
        }
        switch (kind) {
            case FLOAT, DOUBLE -> {
                // The text tells -0 from 0, but MySQL rounds it to 22 characters.
                write(" AND " + column.quoted() + " * 1e0=", column, value, "");
                if (Doubles.isNegativeZero(value) && kind == Kind.FLOAT) {
                    draft.sql().add(bytes + "'-0'");
                } else {
                    write(bytes + "CAST(", column, value, " AS BINARY)");
                }
            }
            case SET, YEAR -> write(" AND " + column.select() + "=", column, value, "");
            case CHAR, VARCHAR, TEXT, JSON, GEOMETRY, VECTOR -> {
                draft.sql().add(bytes);
                draft.string(kind == Kind.JSON ? Json.text(value) : value, CharacterSet.BINARY);
            }
            default -> write(" AND " + column.quoted() + "=", column, value, "");
        }
    }

    private void write(String before, Column column, byte[] value, String after) throws SQLException, Stop {
        draft.sql().add(before);
        draft.compared(column, value);
        draft.sql().add(after);
    }
}
