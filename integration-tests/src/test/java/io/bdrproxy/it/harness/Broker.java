package io.bdrproxy.it.harness;

import io.bdrproxy.admin.sandbox.Certificates;
import io.bdrproxy.admin.sandbox.Loopback;
import io.bdrproxy.admin.sandbox.Scratch;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;

/** A Kafka broker in this process, with a plain port and one for SASL over TLS. A topic has three partitions. */
public final class Broker implements AutoCloseable {
    public static final String PASSWORD = "kafka-Secret-5512";
    private static final String LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule required ";

    private final Scratch scratch = Scratch.create();
    private final Certificates certificates =
            Certificates.create(scratch.directory().resolve("tls"));
    private final int port = Loopback.freePort();
    private final String secure = Loopback.HOST + ":" + Loopback.freePort();
    private final Properties settings = new Properties();
    private KafkaRaftServer server;

    /** It is not started yet. */
    public Broker() throws Exception {
        String controller = Loopback.HOST + ":" + Loopback.freePort();
        String data = scratch.directory().resolve("data").toString();
        settings.put("process.roles", "broker,controller");
        settings.put("node.id", "1");
        settings.put("controller.quorum.voters", "1@" + controller);
        settings.put("controller.listener.names", "CONTROLLER");
        settings.put("listeners", "PLAINTEXT://" + address() + ",SASL_SSL://" + secure + ",CONTROLLER://" + controller);
        settings.put("listener.security.protocol.map", "PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT");
        settings.put("log.dirs", data);
        settings.put("num.partitions", "3");
        settings.put("num.network.threads", "1");
        settings.put("num.io.threads", "2");
        settings.put("log.cleaner.dedupe.buffer.size", "2097152");
        settings.put("log.index.size.max.bytes", "1048576");
        settings.put("controlled.shutdown.enable", "false");
        settings.put("broker.heartbeat.interval.ms", "500");
        settings.put("broker.session.timeout.ms", "3000");
        settings.put("sasl.enabled.mechanisms", "PLAIN");
        settings.put("listener.name.sasl_ssl.plain.sasl.jaas.config", LOGIN + "user_bdr=\"" + PASSWORD + "\";");
        settings.put("ssl.keystore.type", "PEM");
        settings.put("ssl.keystore.key", Files.readString(certificates.key()));
        settings.put("ssl.keystore.certificate.chain", Files.readString(certificates.certificate()));
        new Formatter()
                .setPrintStream(new PrintStream(OutputStream.nullOutputStream()))
                .setNodeId(1)
                .setClusterId(Uuid.randomUuid().toString())
                .addDirectory(data)
                .setMetadataLogDirectory(data)
                .setControllerListenerName("CONTROLLER")
                .run();
    }

    public int port() {
        return port;
    }

    public String address() {
        return Loopback.HOST + ":" + port;
    }

    /** What the plugin needs for the other port. */
    public Map<String, String> secureSettings() {
        return Map.of(
                "bootstrap.servers",
                secure,
                "security.protocol",
                "SASL_SSL",
                "sasl_mechanism",
                "PLAIN",
                "sasl_jaas_config",
                LOGIN + "username=\"bdr\" password=\"" + PASSWORD + "\";",
                "ssl_truststore_type",
                "PEM",
                "ssl.truststore.location",
                certificates.authority().toString());
    }

    public void start() {
        if (server == null) {
            server = new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM);
            server.startup();
        }
    }

    public void stop() {
        if (server != null) {
            server.shutdown();
            server.awaitShutdown();
            server = null;
        }
    }

    /** For every topic. */
    public void limitRecordsTo(int bytes) throws ExecutionException, InterruptedException {
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", address()))) {
            var change = new AlterConfigOp(new ConfigEntry("message.max.bytes", "" + bytes), AlterConfigOp.OpType.SET);
            admin.incrementalAlterConfigs(Map.of(new ConfigResource(ConfigResource.Type.BROKER, ""), List.of(change)))
                    .all()
                    .get();
        }
    }

    /** Gives all that the topic holds now, in each partition's order. */
    public void read(String topic, Consumer<ConsumerRecord<byte[], byte[]>> reader) {
        Map<String, Object> consuming = Map.of(
                "bootstrap.servers",
                address(),
                "fetch.max.wait.ms",
                10,
                "allow.auto.create.topics",
                false,
                "enable.metrics.push",
                false);
        try (var consumer = new KafkaConsumer<>(consuming, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            List<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                    .map(part -> new TopicPartition(topic, part.partition()))
                    .toList();
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            consumer.endOffsets(partitions).forEach((partition, end) -> {
                while (consumer.position(partition) < end) {
                    consumer.poll(Duration.ofMillis(100)).forEach(reader);
                }
            });
        }
    }

    @Override
    public void close() {
        stop();
        scratch.close();
    }
}
