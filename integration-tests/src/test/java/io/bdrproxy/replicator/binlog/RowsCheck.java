package io.bdrproxy.replicator.binlog;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.it.fuzz.Input;
import io.bdrproxy.it.fuzz.Session;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.value.Buffer;
import io.bdrproxy.replicator.value.Change;
import io.bdrproxy.replicator.value.Decoded;
import io.bdrproxy.replicator.value.Decoder;
import io.bdrproxy.replicator.value.Encoder;
import io.bdrproxy.replicator.value.Json;
import io.bdrproxy.replicator.value.Kind;
import io.bdrproxy.replicator.value.Layout;
import io.bdrproxy.replicator.value.Row;
import io.bdrproxy.replicator.value.Type;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * A table map and a row event stop the link, or give values in their documented forms, which survive being written
 * into an event again. The input is a server, a kind of change, a sized table map and the rows.
 */
public final class RowsCheck {
    private static final String DATE = "\\d{4}-\\d\\d-\\d\\d";
    private static final String CLOCK = "\\d{2,3}:\\d\\d:\\d\\d(\\.\\d{1,6})?";

    /** These go into SQL with no escaping. */
    private static final Map<Kind, Pattern> FORMS = Map.of(
            Kind.INTEGER, Pattern.compile("-?\\d{1,20}"),
            Kind.DECIMAL, Pattern.compile("-?\\d+(\\.\\d+)?"),
            Kind.FLOAT, Pattern.compile("-?[\\d.]+(e-?\\d+)?"),
            Kind.DOUBLE, Pattern.compile("-?[\\d.]+(e-?\\d+)?"),
            Kind.YEAR, Pattern.compile("\\d{4}"),
            Kind.DATE, Pattern.compile(DATE),
            Kind.TIME, Pattern.compile("-?" + CLOCK),
            Kind.DATETIME, Pattern.compile(DATE + " " + CLOCK),
            Kind.TIMESTAMP, Pattern.compile(DATE + " " + CLOCK));

    private RowsCheck() {}

    public static void run(Input input) throws Stop {
        ServerVersion server = input.pick(Session.SERVERS);
        Rows.Kind kind = input.pick(Body.KINDS);
        var table = new TableMap(new ObjectName("shop", "t"), input.sized(), server);
        Decoded decoded;
        try {
            decoded = new Decoder().decode(new Rows(table, kind, 0, Bytes.wrap(input.rest())));
            decoded.requireWhole();
        } catch (Stop unreadable) {
            assertThat(unreadable).message().contains("shop.t");
            return;
        }
        List<Layout.Field> fields = decoded.layout().fields();
        decoded.layout().key().forEach(place -> assertThat(place).isBetween(0, fields.size() - 1));
        for (Change change : decoded.changes()) {
            Row row = Objects.requireNonNullElse(change.after(), change.before());
            Row again = new Decoder()
                    .decode(new Rows(table, Rows.Kind.INSERT, 0, Bytes.wrap(insertion(fields, row))))
                    .changes()
                    .getFirst()
                    .after();
            for (int i = 0; i < fields.size(); i++) {
                if (row.get(i) != null) {
                    value(fields.get(i).type(), row.get(i), again.get(i));
                }
            }
        }
    }

    private static void value(Type type, byte[] value, byte[] again) {
        assertThat(again)
                .as("%s %s, written and read again", type, new String(value, ISO_8859_1))
                .isEqualTo(value);
        if (FORMS.containsKey(type.kind())) {
            assertThat(new String(value, ISO_8859_1)).as(type.toString()).matches(FORMS.get(type.kind()));
        } else if (type.kind() == Kind.ENUM || type.kind() == Kind.SET) {
            assertThat(type.members(value)).isSubsetOf(type.labels());
        } else if (type.kind() == Kind.JSON) {
            try {
                Json.expression(value, new Buffer());
            } catch (Stop inexpressible) {
                assertThat(Json.isPlain(value)).isFalse();
            }
        }
    }

    private static byte[] insertion(List<Layout.Field> fields, Row row) {
        int bitmap = (fields.size() + 7) / 8;
        var event = new Buffer().packed(fields.size()).repeat(0xFF, bitmap);
        int nulls = event.length();
        event.repeat(0, bitmap);
        for (int i = 0; i < fields.size(); i++) {
            if (row.get(i) == null) {
                event.array()[nulls + i / 8] |= (byte) (1 << (i % 8));
            } else {
                Encoder.value(fields.get(i).type(), row.get(i), event);
            }
        }
        return event.take();
    }
}
