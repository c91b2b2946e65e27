package io.bdrproxy.plugin.kafka;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Checks the settings that pass through to the producer. The client's own errors quote values, so none is passed on. */
final class ProducerSettings {
    /** What the promises rest on. With one request in flight, nothing has been sent behind a record that fails. */
    private static final Map<String, List<String>> FIXED = Map.of(
            "acks", List.of("all", "-1"),
            "enable.idempotence", List.of("true"),
            "max.in.flight.requests.per.connection", List.of("1"),
            "partitioner.ignore.keys", List.of("false"),
            "key.serializer", List.of(ByteArraySerializer.class.getName()),
            "value.serializer", List.of(ByteArraySerializer.class.getName()));

    private static final Set<String> REFUSED = Set.of("partitioner.class", "transactional.id", "interceptor.classes");

    /** The waits end before a hook's default timeout, so that the link can give Kafka's reason. */
    private static final Map<String, String> DEFAULTS = Map.of(
            "compression.type", "lz4",
            "batch.size", "131072",
            "linger.ms", "100",
            "buffer.memory", "16777216",
            "max.block.ms", "15000",
            "request.timeout.ms", "15000",
            "delivery.timeout.ms", "30000",
            "metric.reporters", "",
            "enable.metrics.push", "false");

    private ProducerSettings() {}

    /** The keys of the config have underscores. */
    static Map<String, Object> of(Map<String, String> config, String clientId) {
        requireServers(config.get("bootstrap_servers"));
        Map<String, Object> settings = new HashMap<>(DEFAULTS);
        settings.put("client.id", clientId);

        Map<String, ConfigDef.ConfigKey> known = ProducerConfig.configDef().configKeys();
        config.forEach((name, value) -> {
            ConfigDef.ConfigKey key = known.get(name.replace('_', '.'));
            if (key == null) {
                throw new IllegalArgumentException(name + " is a setting of neither the plugin nor Kafka's producer");
            }
            check(name, key, value);
            settings.put(key.name, value);
        });

        FIXED.forEach((key, values) -> settings.put(key, values.getFirst()));
        ProducerConfig parsed = parse(settings, config.keySet());
        if (parsed.getInt("delivery.timeout.ms") < parsed.getLong("linger.ms") + parsed.getInt("request.timeout.ms")) {
            throw new IllegalArgumentException(
                    "delivery_timeout_ms must be at least linger_ms plus request_timeout_ms");
        }
        if (parsed.getInt("batch.size") > parsed.getLong("buffer.memory")) {
            throw new IllegalArgumentException("buffer_memory must be at least batch_size");
        }
        SecuritySettings.check(parsed.values(), config.keySet());
        return settings;
    }

    private static void check(String name, ConfigDef.ConfigKey key, String value) {
        List<String> allowed = FIXED.get(key.name);
        if (REFUSED.contains(key.name) || (allowed != null && allowed.stream().noneMatch(value::equalsIgnoreCase))) {
            throw new IllegalArgumentException(
                    name + (allowed == null ? " cannot be set" : " can only be " + allowed.getFirst())
                            + ", or changes could be lost or reordered");
        }
        if (allowed != null) {
            return;
        }
        try {
            Object parsed = ConfigDef.parseType(key.name, value, key.type);
            if (key.validator != null) {
                key.validator.ensureValid(key.name, parsed);
            }
        } catch (KafkaException | IllegalArgumentException invalid) {
            String range = Objects.toString(key.validator, "");
            throw new IllegalArgumentException(name + " is not valid: Kafka wants the type "
                    + key.type.name().toLowerCase(Locale.ROOT) + (range.isEmpty() ? "" : ", " + range));
        }
    }

    private static void requireServers(@Nullable String servers) {
        if (servers == null
                || !Stream.of(servers.split(",", -1)).map(String::strip).allMatch(ProducerSettings::isAddress)) {
            throw new IllegalArgumentException(
                    "bootstrap_servers must be given, as host:port, with commas between several");
        }
    }

    private static boolean isAddress(String server) {
        return server.matches(".+:\\d{1,5}")
                && Utils.getHost(server) != null
                && !Utils.getHost(server).isEmpty()
                && Utils.getPort(server) > 0
                && Utils.getPort(server) <= 65_535;
    }

    private static ProducerConfig parse(Map<String, Object> settings, Set<String> given) {
        try {
            return new ProducerConfig(settings);
        } catch (KafkaException clash) {
            List<String> named = given.stream()
                    .filter(name -> String.valueOf(clash.getMessage()).contains(name.replace('_', '.')))
                    .toList();
            throw new IllegalArgumentException(
                    String.join(", ", named.isEmpty() ? given : named)
                            + " cannot be used so: Kafka's producer finds its settings at odds with each other, or with idempotence");
        }
    }
}
