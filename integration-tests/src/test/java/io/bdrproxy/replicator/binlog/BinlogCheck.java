package io.bdrproxy.replicator.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.cluster.gtid.Gtid;
import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.it.fuzz.Input;
import io.bdrproxy.it.fuzz.Session;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.value.Buffer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;

/**
 * A stream of events gives transactions that can be read to their end, or stops with a reason, and does the same
 * however it arrives. Each event of the input is a type, a byte of flags and a sized body; the checksum is made right.
 */
public final class BinlogCheck {
    private static final int HEADER = 19;
    private static final int CHECKSUM = 4;
    private static final Map<Integer, Collation> COLLATIONS = Map.of(
            8, new Collation("latin1_swedish_ci", "latin1"),
            33, new Collation("utf8mb3_general_ci", "utf8mb3"),
            45, Collation.USUAL,
            255, new Collation("utf8mb4_0900_ai_ci", "utf8mb4"));

    private BinlogCheck() {}

    public static void run(Input input) throws IOException {
        ServerVersion server = input.pick(Session.SERVERS);
        var wire = new Buffer();
        while (input.hasMore()) {
            packet(input.next(), input.next(), input.sized(), wire);
        }
        byte[] bytes = wire.take();
        assertThat(read(server, input.trickle(bytes))).isEqualTo(read(server, new ByteArrayInputStream(bytes)));
    }

    private static void packet(int type, int flags, byte[] body, Buffer wire) {
        int length = HEADER + body.length + CHECKSUM;
        int start = wire.littleEndian(length + 1L, 4).add(0).length();
        wire.littleEndian(1_700_000_000, 4).add(type).littleEndian(1, 4).littleEndian(length, 4);
        wire.littleEndian((long) start + length, 4).littleEndian(flags, 2).add(body);
        var checksum = new CRC32();
        checksum.update(wire.array(), start, length - CHECKSUM);
        wire.littleEndian(checksum.getValue(), CHECKSUM);
    }

    private static List<String> read(ServerVersion server, InputStream socket) throws IOException {
        List<String> seen = new ArrayList<>();
        var source = new Source(null, server, COLLATIONS, true);
        Path scratch = Path.of(System.getProperty("java.io.tmpdir"));
        try (var binlog = new Binlog(source, events(socket), GtidPosition.EMPTY, scratch, (first, table) -> true)) {
            while (true) {
                if (binlog.next() instanceof Group group) {
                    seen.add(group.gtid() + " " + group.ending() + " " + group.xid() + " before " + binlog.offset());
                    // A position that could not be read again would be lost with the checkpoint.
                    assertThat(Gtid.parse(group.gtid().toString())).isEqualTo(group.gtid());
                    try (Body body = group.body()) {
                        body.events().forEach(event -> seen.add(describe(event, server)));
                    }
                }
            }
        } catch (Stop | SQLException end) {
            // Every event has come whole, so connecting again would not help.
            assertThat(end.getMessage()).doesNotStartWith("cannot read the binlog: an event is cut short");
            // Which of two flaws in one event is met first may depend on the reads.
            seen.add(end.getMessage().split(":", -1)[0]);
        }
        return seen;
    }

    private static String describe(Event event, ServerVersion server) {
        return switch (event) {
            case Rows rows ->
                rows.kind() + " " + rows.table().name() + " " + rows.body().hashCode();
            case LoggedStatement statement ->
                statement.sql().text() + " " + statement.settings().set(server);
            case Event.Unknown(String description) -> description;
        };
    }

    private static Events events(InputStream socket) {
        var packets = new Packets(socket);
        var event = new EventInput(packets, true);
        return new Events() {
            @Override
            public EventInput next() throws IOException, SQLException {
                event.finish();
                packets.next();
                assertThat(event.next()).isTrue();
                return event;
            }

            @Override
            public void close() {}
        };
    }
}
