package io.bdrproxy.replicator.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bdrproxy.policy.lex.Sql;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.StringJoiner;

/** A query event's body: a fixed part, the session's settings, the default schema, and the text. */
final class QueryEvent {
    private static final int SCHEMA_LENGTH_AT = 8;
    private static final int ERROR_AT = 9;
    private static final int SETTINGS_LENGTH_AT = 11;
    private static final int SETTINGS_AT = 13;
    private static final int NAMES_NO_SCHEMA = 8;
    private static final int TOO_MANY_SCHEMAS = 254;

    /** MySQL ends the first half of a CREATE TABLE ... SELECT with this, which only a replica can run. */
    private static final String OPENS_TRANSACTION = " START TRANSACTION";

    private final byte[] body;
    private final int schemaAt;
    private final int textAt;

    QueryEvent(byte[] body) {
        this.body = body;
        schemaAt = SETTINGS_AT + Short.toUnsignedInt(Bytes.wrap(body).getShort(SETTINGS_LENGTH_AT));
        textAt = schemaAt + Byte.toUnsignedInt(body[SCHEMA_LENGTH_AT]) + 1;
        Objects.checkFromToIndex(schemaAt, textAt, body.length);
    }

    /** From one of MariaDB's whose text is compressed. */
    static QueryEvent inflate(byte[] body) throws IOException {
        int textAt = new QueryEvent(body).textAt;
        try (var text = new Inflated(new ByteArrayInputStream(body, textAt, body.length - textAt))) {
            var whole = new ByteArrayOutputStream();
            whole.write(body, 0, textAt);
            whole.writeBytes(text.readNBytes(Math.toIntExact(text.length())));
            text.requireEnd();
            return new QueryEvent(whole.toByteArray());
        }
    }

    byte[] body() {
        return body;
    }

    boolean is(String text) {
        return body.length - textAt == text.length() && hasAt(textAt, text);
    }

    boolean startsWith(String words) {
        return hasAt(textAt, words);
    }

    /** The rest of a statement that the server wrote itself. */
    String after(String words) {
        return new String(body, textAt + words.length(), body.length - textAt - words.length(), UTF_8);
    }

    private boolean hasAt(int at, String ascii) {
        if (at < textAt || body.length - at < ascii.length()) {
            return false;
        }
        for (int i = 0; i < ascii.length(); i++) {
            if (body[at + i] != ascii.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    /** The flags are those of the event's header. */
    LoggedStatement statement(Source source, long seconds, int flags, String timeZone) {
        StatementSettings settings = settings(source, seconds);
        settings.timeZone = timeZone;
        int end = body.length;
        if (!source.version().mariaDb()
                && startsWith("CREATE TABLE ")
                && hasAt(end - OPENS_TRANSACTION.length(), OPENS_TRANSACTION)) {
            end -= OPENS_TRANSACTION.length();
        }
        var sql = new Sql(Arrays.copyOfRange(body, textAt, end), 0, end - textAt, settings.dialect());
        // Statements on a schema log that one in the default's place. Only ALTER can leave its name out.
        boolean hasSchema =
                (flags & NAMES_NO_SCHEMA) == 0 || sql.tokens().next().is("ALTER");
        ByteBuffer fixed = Bytes.wrap(body);
        return new LoggedStatement(
                hasSchema ? new String(body, schemaAt, textAt - 1 - schemaAt, UTF_8) : "",
                Integer.toUnsignedLong(fixed.getInt(0)),
                Short.toUnsignedInt(fixed.getShort(ERROR_AT)),
                sql,
                settings);
    }

    StatementSettings settings(Source source, long seconds) {
        var settings = new StatementSettings(source.version(), seconds);
        ByteBuffer values = Bytes.wrap(body).position(SETTINGS_AT).limit(schemaAt);
        while (values.hasRemaining()) {
            int code = Byte.toUnsignedInt(values.get());
            switch (code) {
                case 0 -> settings.flags = Bytes.unsigned(values, 4);
                case 1 -> settings.sqlMode = values.getLong();
                case 3 -> {
                    settings.increment = (int) Bytes.unsigned(values, 2);
                    settings.offset = (int) Bytes.unsigned(values, 2);
                }
                case 4 -> {
                    settings.client = collation(source, values);
                    settings.connection = collation(source, values);
                    settings.server = collation(source, values);
                }
                case 5 -> settings.timeZone = Bytes.shortText(values);
                case 7 -> settings.locale = (int) Bytes.unsigned(values, 2);
                case 13, 128 -> settings.microseconds = (int) Bytes.unsigned(values, 3);
                case 16 -> settings.explicitTimestampDefaults = values.get() != 0;
                case 18 -> settings.utf8mb4Collation = collation(source, values).name();
                case 131 -> {
                    var pairs = new StringJoiner(",");
                    for (long count = Bytes.unsigned(values, 1); count > 0; count--) {
                        pairs.add(collation(source, values).characterSet() + "="
                                + collation(source, values).name());
                    }
                    settings.characterSetCollations = pairs.toString();
                }
                default -> passOver(code, values);
            }
        }
        return settings;
    }

    private static Collation collation(Source source, ByteBuffer values) {
        return source.collation((int) Bytes.unsigned(values, 2));
    }

    private static void passOver(int code, ByteBuffer values) {
        switch (code) {
            // The catalogue; the invoker's user and host.
            case 6 -> Bytes.skip(values, Byte.toUnsignedInt(values.get()));
            case 11 -> {
                Bytes.skip(values, Byte.toUnsignedInt(values.get()));
                Bytes.skip(values, Byte.toUnsignedInt(values.get()));
            }
            // The schemas that it changed, each ended by a zero.
            case 12 -> {
                int count = Byte.toUnsignedInt(values.get());
                for (int left = count == TOO_MANY_SCHEMAS ? 0 : count; left > 0; ) {
                    left -= values.get() == 0 ? 1 : 0;
                }
            }
            // sql_require_primary_key and default_table_encryption, which are each site's own affair.
            case 19, 20 -> Bytes.skip(values, 1);
            // collation_database; a relay log's length; the tables of an UPDATE, and the two kinds' ids for recovery.
            case 8 -> Bytes.skip(values, 2);
            case 10 -> Bytes.skip(values, 4);
            case 9, 17, 129 -> Bytes.skip(values, 8);
            // The phase of an ALTER; its end gives the number of its start.
            case 130 -> Bytes.skip(values, (values.get() & (4 | 8)) == 0 ? 0 : 8);
            // Settings come in the order in which they were invented, so like a replica we lose only newer ones.
            default -> values.position(values.limit());
        }
    }
}
