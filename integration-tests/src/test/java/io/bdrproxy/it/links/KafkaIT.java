package io.bdrproxy.it.links;

import static io.bdrproxy.admin.sandbox.ServerKind.MYSQL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.bdrproxy.admin.sandbox.Loopback;
import io.bdrproxy.it.harness.Broker;
import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Mesh;
import io.bdrproxy.it.harness.MeshSite;
import io.bdrproxy.it.harness.Thorough;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** The link has the plugin twice: with one topic, and with a topic for each table, no schemas, and SASL over TLS. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class KafkaIT {
    private static final JsonConverter CONNECT = new JsonConverter();
    private static final Map<String, String> ONE_TOPIC = new HashMap<>();
    private static final Map<String, String> PER_TABLE = new HashMap<>();

    @TempDir
    static Path directory;

    private static Broker broker;
    private static Mesh mesh;
    private static MeshSite west;

    private record Event(String id, Struct key, Struct value, List<String> headers) {
        String summary() {
            return (value == null
                                    ? "tombstone"
                                    : value.get("op") + " " + value.get("before") + " " + value.get("after"))
                            .replace("Struct", "")
                    + " at " + String.valueOf(key).replace("Struct", "");
        }
    }

    /** The broker is down at first, and its name unknown. The hosts file keeps the process from asking DNS. */
    @BeforeAll
    static void start() throws Exception {
        CONNECT.configure(Map.of(), false);
        broker = new Broker();
        Path hosts = Files.writeString(directory.resolve("hosts"), "");
        ONE_TOPIC.putAll(Map.of("bootstrap_servers", "broker.test:" + broker.port(), "topic", "changes"));
        for (Map<String, String> config : List.of(ONE_TOPIC, PER_TABLE)) {
            config.putAll(Map.of("max_block_ms", "1500", "request_timeout_ms", "2000", "delivery_timeout_ms", "2500"));
        }
        PER_TABLE.putAll(broker.secureSettings());
        PER_TABLE.putAll(Map.of(
                "topic_prefix", "shop", "schemas", "false", "tombstones", "false", "max_request_size", "4000000"));
        mesh = Mesh.of(MYSQL, 2)
                .withoutLink("west", "east")
                .patience(Duration.ofSeconds(90))
                .link(
                        "east",
                        "west",
                        "plugins",
                        List.of(
                                Map.of("name", "kafka", "config", ONE_TOPIC),
                                Map.of("name", "kafka", "config", PER_TABLE)))
                .process(
                        "west",
                        process -> process.environment(
                                "BDR_JAVA_OPTS",
                                Command.QUICK_START
                                        + " -Xmx128m -XX:+ExitOnOutOfMemoryError -Dsun.net.inetaddr.negative.ttl=0 -Djdk.net.hosts.file="
                                        + hosts))
                .start();
        west = mesh.west();
        west.awaitStopped("east", "The plugin kafka failed");
        Files.writeString(hosts, Loopback.HOST + " broker.test\n");
        broker.start();
        west.awaitState("east", "running");
    }

    @AfterAll
    static void stop() {
        try {
            if (mesh != null) {
                assertThat(west.proxy().log())
                        .contains("WARN Kafka's client: ")
                        .doesNotContain(Broker.PASSWORD, "SLF4J");
                mesh.close();
            }
        } finally {
            broker.close();
        }
    }

    @Test
    void connectReadsEachKindOfValueAsDebeziumGivesIt() throws Exception {
        String[][] columns = {
            {"TINYINT UNSIGNED", "255", "int16 255"},
            {"SMALLINT UNSIGNED", "65535", "int32 65535"},
            {"INT", "-7", "int32 -7"},
            {"INT UNSIGNED", "4294967295", "int64 4294967295"},
            {"BIGINT UNSIGNED", "18446744073709551615", "int64 -1"},
            {
                "DECIMAL(30,2)",
                "-1234567890123456789012.5",
                "bytes Decimal {connect.decimal.precision=30, scale=2} -1234567890123456789012.50"
            },
            {"FLOAT", "0.1", "float32 0.1"},
            {"DOUBLE", "1e300", "float64 1.0E300"},
            {"BIT(1)", "1", "boolean true"},
            {"BIT(10)", "b'1000000001'", "bytes Bits {length=10} 0102"},
            {"YEAR", "2024", "int32 Year 2024"},
            {"DATE", "'1969-12-31'", "int32 Date -1"},
            {"DATE", "'0000-00-00'", "int32 Date null"},
            {"DATETIME NOT NULL", "'0000-00-00'", "int64 Timestamp 0"},
            {"TIME(1)", "'-00:00:01.5'", "int64 MicroTime -1500000"},
            {"DATETIME", "'2018-06-20 06:37:03'", "int64 Timestamp 1529476623000"},
            {"DATETIME(6)", "'1969-12-31 23:59:59.999999'", "int64 MicroTimestamp -1"},
            {"TIMESTAMP NULL", "'2018-06-20 06:37:00'", "string ZonedTimestamp 2018-06-20T13:37:00Z"},
            {"TIMESTAMP(3) NULL", "'2018-06-20 06:37:03.5'", "string ZonedTimestamp 2018-06-20T13:37:03.500Z"},
            {"TEXT CHARSET utf8mb4", "'\"😀\\\\\\n'", "string \"😀\\\n"},
            {"VARBINARY(9)", "x'00ff'", "bytes 00ff"},
            {"ENUM('x','y')", "'y'", "string Enum {allowed=x,y} y"},
            {"SET('x','y')", "'y,x'", "string EnumSet {allowed=x,y} x,y"},
            {"JSON", "'[true]'", "string Json [true]"},
            {
                "GEOMETRY",
                "ST_GeomFromText('POINT(1 2)', 3857)",
                "struct Geometry 0101000000000000000000f03f0000000000000040 3857"
            },
            {"INT", "NULL", "int32 null"}
        };
        String create = IntStream.range(0, columns.length)
                .mapToObj(i -> "`c\"" + i + "` " + columns[i][0])
                .collect(joining(", ", "CREATE TABLE kinds (", ")"));
        String schema = mesh.newSchema(
                create,
                "SET time_zone = '-07:00', sql_mode = ''",
                Stream.of(columns).map(column -> column[1]).collect(joining(", ", "INSERT INTO kinds VALUES (", ")")));

        Event row = events(schema, "kinds").getFirst();
        Struct after = row.value().getStruct("after");
        assertThat(after.schema().fields())
                .extracting(field -> describe(field, after))
                .containsExactlyElementsOf(
                        Stream.of(columns).map(column -> column[2]).toList());
        assertThat(row.value().schema().name()).isEqualTo("changes." + schema + ".kinds.Envelope");
        Struct source = row.value().getStruct("source");
        assertThat(List.of(source.get("connector"), source.get("site"), source.get("id")))
                .containsExactly("mysql", "east", row.id());
        assertThat(row.id()).isEqualTo("east/" + source.get("gtid") + "/0");
        assertThat(source.getInt64("ts_ms"))
                .isBetween(System.currentTimeMillis() - 600_000, row.value().getInt64("ts_ms"));
        assertThat(read(record -> record.key() != null && new String(record.key(), UTF_8).contains("SchemaChangeKey")))
                .anySatisfy(ddl -> assertThat(List.of(
                                ddl.key().get("databaseName"), ddl.value().get("ddl")))
                        .containsExactly(schema, create));
        assertThat(plain("shop." + schema + ".kinds")
                        .getFirst()
                        .at("/after/c\"4")
                        .asText())
                .isEqualTo("18446744073709551615");
        assertThat(plain("shop")).anyMatch(ddl -> ddl.get("ddl").asText().equals(create));
    }

    @Test
    void deletesChangesOfKeyAndTablesWithNoKey() throws Exception {
        String schema = mesh.newSchema(
                "CREATE TABLE t (v INT, id INT PRIMARY KEY)",
                "CREATE TABLE bare (v INT)",
                "INSERT INTO t VALUES (0, 1)",
                "UPDATE t SET v = 1",
                "UPDATE t SET id = 2",
                "ALTER TABLE t ADD w INT DEFAULT 5",
                "DELETE FROM t",
                "INSERT INTO bare VALUES (1)",
                "UPDATE bare SET v = 2",
                "DELETE FROM bare");

        List<Event> events = new ArrayList<>(events(schema, "t"));
        events.sort(Comparator.comparing(event -> event.key().getInt32("id")));
        assertThat(events)
                .extracting(Event::summary)
                .containsExactly(
                        "c null {v=0,id=1} at {id=1}",
                        "u {v=0,id=1} {v=1,id=1} at {id=1}",
                        "d {v=1,id=1} null at {id=1}",
                        "tombstone at {id=1}",
                        "c null {v=1,id=2} at {id=2}",
                        "d {v=1,id=2,w=5} null at {id=2}",
                        "tombstone at {id=2}");
        assertThat(events).extracting(Event::id).doesNotHaveDuplicates();
        assertThat(events.get(2).headers()).contains("__debezium.newkey");
        assertThat(events.get(4).headers()).contains("__debezium.oldkey");
        assertThat(events(schema, "bare"))
                .extracting(Event::summary)
                .containsExactly("c null {v=1} at null", "u {v=1} {v=2} at null", "d {v=2} null at null");
        assertThat(plain("shop." + schema + ".t"))
                .extracting(value -> value.get("op").asText())
                .containsExactlyInAnyOrder("c", "u", "d", "c", "d");
    }

    /** Last, since it leaves the link dead. */
    @Order(Integer.MAX_VALUE)
    @Test
    void nothingIsLostOrReorderedWhenTheBrokerStopsAndTheLinkIsKilled() throws Exception {
        int keys = 50;
        int rounds = 40;
        String schema = mesh.newSchema(
                "CREATE TABLE t (id INT PRIMARY KEY, v INT, body MEDIUMTEXT)",
                "CREATE TABLE ballast (id INT AUTO_INCREMENT PRIMARY KEY, body MEDIUMTEXT)",
                IntStream.range(0, keys)
                        .mapToObj(id -> "(" + id + ", 0, REPEAT('x', 2000))")
                        .collect(joining(",", "INSERT INTO t VALUES ", "")));
        Login east = mesh.east().direct().in(schema);
        String[] half =
                Collections.nCopies(rounds / 2, "UPDATE t SET v = v + 1").toArray(String[]::new);
        east.execute(half);
        broker.stop();
        east.execute(half);
        // More than the link's heap piles up.

        east.execute(Collections.nCopies(45, "INSERT INTO ballast SELECT NULL, REPEAT(body, 30) FROM t")
                .toArray(String[]::new));
        west.awaitStopped("east", "The plugin kafka failed");
        broker.start();
        mesh.awaitUntil(
                "the link goes on",
                () -> !west.direct()
                        .rows("SELECT 1 FROM " + schema + ".t WHERE v > " + (rounds - 5))
                        .isEmpty());
        assertThat(west.proxy().process().isAlive()).isTrue();
        west.proxy().kill();
        west.proxy().restart();

        mesh.awaitUntil(
                "the last changes are published",
                () -> plain("shop." + schema + ".t").stream()
                                .filter(value -> value.at("/after/v").asInt() == rounds)
                                .map(value -> value.at("/after/id"))
                                .distinct()
                                .count()
                        == keys);
        // The ballast need not follow.
        west.proxy().kill();
        Map<String, Integer> byId = new HashMap<>();
        Map<Integer, List<Integer>> byKey = new HashMap<>();
        broker.read("changes", record -> {
            if (isOf(record, schema, "t")) {
                Event event = decode(record);
                int version = event.value().getStruct("after").getInt32("v");
                Integer earlier = byId.putIfAbsent(event.id(), version);
                if (earlier == null) {
                    byKey.computeIfAbsent(event.key().getInt32("id"), key -> new ArrayList<>())
                            .add(version);
                } else {
                    assertThat(version).isEqualTo(earlier);
                }
            }
        });
        assertThat(byKey)
                .hasSize(keys)
                .allSatisfy((key, versions) -> assertThat(versions)
                        .isEqualTo(IntStream.rangeClosed(0, rounds).boxed().toList()));
    }

    @Test
    @Thorough
    void aRecordThatIsTooLargeStopsTheLinkUntilTheLimitsAreRaised() throws Exception {
        String schema = mesh.newSchema("CREATE TABLE t (id INT PRIMARY KEY, v INT, body MEDIUMBLOB)");
        byte[] noise = new byte[1_000_000];
        new Random(1).nextBytes(noise);
        mesh.east()
                .in(schema)
                .execute(
                        "BEGIN",
                        "INSERT INTO t VALUES (1, 1, NULL)",
                        "UPDATE t SET v = 2, body = x'" + HexFormat.of().formatHex(noise) + "'",
                        "UPDATE t SET v = 3, body = NULL",
                        "UPDATE t SET v = 4",
                        "COMMIT");
        west.awaitStopped(
                "east",
                "too many for Kafka. Raise max.message.bytes of the topic changes, and the plugin's max_request_size");

        assertThat(read(record -> isOf(record, schema, "t"))).hasSize(1);

        // Now it is the broker that refuses, once the later changes have been handed to the producer.
        ONE_TOPIC.put("max_request_size", "4000000");
        west.proxy().restart();
        mesh.awaitUntil(
                "the broker has refused it", () -> west.proxy().process().out().contains("too many for Kafka"));
        broker.limitRecordsTo(4_000_000);

        List<Event> events = events(schema, "t");
        assertThat(events.stream()
                        .map(event -> event.value().getStruct("after").get("v"))
                        .distinct())
                .containsExactly(1, 2, 3, 4);
    }

    private static String describe(Field field, Struct row) {
        var schema = field.schema();
        return schema.type().getName()
                + (schema.name() == null ? "" : schema.name().replaceFirst(".*\\.", " "))
                + (schema.parameters() == null ? "" : " " + new TreeMap<>(schema.parameters())) + " "
                + describe(row.get(field));
    }

    private static String describe(Object value) {
        return value instanceof byte[] bytes
                ? HexFormat.of().formatHex(bytes)
                : value instanceof Struct shape
                        ? describe(shape.get("wkb")) + " " + shape.get("srid")
                        : String.valueOf(value);
    }

    private static void awaitPublished() throws SQLException {
        west.awaitCaughtUp("east");
        long marker = Long.parseLong(west.direct().value("SELECT MAX(serial) FROM " + Mesh.MARKERS + ".marker"));
        mesh.awaitUntil(
                "all is published",
                () -> plain("shop." + Mesh.MARKERS + ".marker").stream()
                        .anyMatch(value -> value.at("/after/serial").asLong() == marker));
    }

    private static List<Event> events(String schema, String table) throws SQLException {
        awaitPublished();
        return read(record -> isOf(record, schema, table));
    }

    private static boolean isOf(ConsumerRecord<byte[], byte[]> record, String schema, String table) {
        return new String(record.key() == null ? record.value() : record.key(), UTF_8)
                .contains("changes." + schema + "." + table + ".");
    }

    private static List<Event> read(Predicate<ConsumerRecord<byte[], byte[]>> wanted) {
        List<Event> events = new ArrayList<>();
        broker.read("changes", record -> {
            if (wanted.test(record)) {
                events.add(decode(record));
            }
        });
        return events;
    }

    private static Event decode(ConsumerRecord<byte[], byte[]> record) {
        return new Event(
                new String(record.headers().lastHeader("bdr.id").value(), UTF_8),
                (Struct) CONNECT.toConnectData(record.topic(), record.key()).value(),
                (Struct) CONNECT.toConnectData(record.topic(), record.value()).value(),
                Stream.of(record.headers().toArray()).map(Header::key).toList());
    }

    private static List<JsonNode> plain(String topic) throws IOException {
        List<byte[]> values = new ArrayList<>();
        broker.read(topic, record -> values.add(record.value()));
        var json = new ObjectMapper();
        List<JsonNode> trees = new ArrayList<>();
        for (byte[] value : values) {
            trees.add(json.readTree(value));
        }
        return trees;
    }
}
