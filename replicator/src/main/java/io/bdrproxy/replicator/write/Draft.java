package io.bdrproxy.replicator.write;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.table.Column;
import io.bdrproxy.replicator.table.Table;
import io.bdrproxy.replicator.value.Buffer;
import io.bdrproxy.replicator.value.CharacterSet;
import io.bdrproxy.replicator.value.Cursor;
import io.bdrproxy.replicator.value.Doubles;
import io.bdrproxy.replicator.value.Json;
import io.bdrproxy.replicator.value.Kind;
import io.bdrproxy.replicator.value.Type;
import java.sql.SQLException;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The statement being written. Its values are literals, but a long one goes ahead of it, in user variables. */
final class Draft {
    private static final int FULL_BYTES = 256 << 10;
    private static final int PIECE_BYTES = 1 << 20;
    private static final byte[] NULL = "NULL".getBytes(US_ASCII);
    private static final byte[] BINARY = "_binary".getBytes(US_ASCII);

    private final Pipe pipe;
    private final Buffer sql = new Buffer();
    private int longestLiteral;
    private int variables;
    private boolean lax;

    Draft(Pipe pipe) {
        this.pipe = pipe;
    }

    Buffer begin(Table table) {
        // A statement may hold each of a row's values three times, and escaping may double them.
        longestLiteral =
                Math.min(PIECE_BYTES, pipe.longestPacket() / 8 / table.columns().size());
        variables = 0;
        lax = false;
        return sql.clear();
    }

    Buffer sql() {
        return sql;
    }

    /** Whether it should take no more rows. */
    boolean isFull() {
        return variables > 0 || sql.length() >= Math.min(FULL_BYTES, pipe.longestPacket() / 8);
    }

    void send() throws SQLException, Stop {
        send(false, Request::affected);
    }

    void send(boolean query, Request.Handler handler) throws SQLException, Stop {
        if (lax) {
            pipe.add(Pipe.SET_LAX);
        }
        pipe.add(new Request(sql.take(), query, handler), lax ? Pipe.SET_STRICT : "");
        if (variables > 0) {
            pipe.add(IntStream.range(0, variables)
                    .mapToObj(i -> variable(i) + " = NULL")
                    .collect(joining(", ", "SET ", "")));
        }
    }

    /** A value to be stored in the column. */
    void stored(Column column, byte @Nullable [] value) throws SQLException, Stop {
        Type type = column.type();
        if (value == null) {
            sql.add(NULL);
        } else if (type.kind().isText() && type.characterSet() != CharacterSet.UTF8MB4) {
            // The server copies bytes as they are, even those that its conversions would refuse.
            string(value, CharacterSet.BINARY);
        } else if (type.kind() == Kind.FLOAT && type.size() == 0 && !type.unsigned() && Doubles.isNegativeZero(value)) {
            // MariaDB has no literal for it.
            sql.add("-1e-60");
        } else if (type.kind().isFloating() && type.size() > 0) {
            double number = Doubles.storedAs(Doubles.parse(value), type);
            floating(Double.isNaN(number) ? value : Double.toString(number).getBytes(US_ASCII));
        } else {
            // Strict mode refuses an ENUM's error value. The mapping has seen to it that every other value fits.
            lax |= type.kind() == Kind.ENUM && value[0] == '0';
            compared(column, value);
        }
    }

    /** A value that the column equals, by its collation and through its indexes. */
    void compared(Column column, byte[] value) throws SQLException, Stop {
        Type type = column.type();
        switch (type.kind()) {
            case INTEGER, DECIMAL, YEAR, ENUM, SET -> sql.add(value);
            case FLOAT, DOUBLE -> floating(value);
            case BIT -> sql.unsigned(new Cursor(value).bigEndian(value.length));
            case DATE, TIME, DATETIME, TIMESTAMP -> sql.quoted(value);
            case JSON -> {
                if (Json.isPlain(value)) {
                    string(value, CharacterSet.UTF8MB4);
                } else {
                    document(column, value);
                }
            }
            case CHAR, VARCHAR, TEXT, BINARY, VARBINARY, BLOB, GEOMETRY, VECTOR, INET4, INET6, UUID ->
                string(value, type.characterSet());
        }
    }

    private void document(Column column, byte[] value) throws Stop {
        try {
            Json.expression(value, sql);
        } catch (Stop refusal) {
            throw new Stop("in the column " + column + ", " + refusal.getMessage(), refusal);
        }
    }

    /** Without an exponent it would be a DECIMAL, which has no -0. */
    private void floating(byte[] value) {
        sql.add(value);
        for (byte character : value) {
            if (character == 'e' || character == 'E') {
                return;
            }
        }
        sql.add('e').add('0');
    }

    void string(byte[] value, CharacterSet set) throws SQLException, Stop {
        if (value.length > longestLiteral) {
            sql.add(
                    set == CharacterSet.BINARY
                            ? sendAhead(value)
                            : "CONVERT(" + sendAhead(value) + " USING " + set + ")");
        } else if (set == CharacterSet.UTF8MB4) {
            sql.quoted(value);
        } else {
            (set == CharacterSet.BINARY ? sql.add(BINARY) : sql.add('_').add(set.toString())).quoted(value);
        }
    }

    /** So the limit holds for each value as it is, and not for a whole row once it is escaped. */
    private String sendAhead(byte[] value) throws SQLException, Stop {
        if (value.length > pipe.longestPacket()) {
            throw pipe.tooLong("a value", value.length);
        }
        int piece = Math.min(PIECE_BYTES, pipe.longestPacket() / 4);
        var pieces = new StringJoiner(",", "CONCAT(", ")");
        for (int from = 0; from < value.length; from += piece) {
            String variable = variable(variables++);
            pipe.add(new Buffer()
                    .add("SET " + variable + " = _binary")
                    .quoted(value, from, Math.min(value.length, from + piece))
                    .take());
            pieces.add(variable);
        }
        return pieces.toString();
    }

    private static String variable(int number) {
        return "@bdr_piece_" + number;
    }
}
