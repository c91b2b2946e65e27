package io.bdrproxy.plugin.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bdrproxy.plugin.Setup;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    private static final String LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule required";

    @Test
    void aSwitchMayBeWrittenInCapitals() {
        Map<String, String> config = new HashMap<>(
                Map.of("topic", "changes", "schemas", "FALSE", "bootstrap_servers", "127.0.0.1:9092", "acks", "ALL"));

        assertThat(Format.takeFrom(config).schemas()).isFalse();
        assertThat(ProducerSettings.of(config, "test")).containsEntry("acks", "all");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "lingr_ms=Secret | lingr_ms is a setting of neither",
                "linger.ms=Secret | linger_ms is not valid",
                "linger.ms=1&linger_ms=2 | linger_ms is given twice",
                "compression_type=Secret | compression_type is not valid",
                "security_protocol=Secret | security_protocol is not valid",
                "bootstrap_servers=Secret | bootstrap_servers must be given",
                "bootstrap_servers=Secret:99999 | bootstrap_servers must be given",
                "bootstrap_servers= | bootstrap_servers must be given",
                "topic=a Secret | topic must be",
                "topic_prefix=Secret | either topic",
                "schemas=Secret | schemas must be true or false",
                "acks=1 | acks can only be all",
                "enable_idempotence=false | enable_idempotence can only be true",
                "max_in_flight_requests_per_connection=5 | can only be 1",
                "partitioner_ignore_keys=true | partitioner_ignore_keys can only be false",
                "partitioner_class=Secret | partitioner_class cannot be set",
                "transactional_id=Secret | transactional_id cannot be set",
                "retries=0 | retries cannot be used",
                "delivery_timeout_ms=5 | delivery_timeout_ms must be at least",
                "buffer_memory=5 | buffer_memory must be at least",
                "ssl_truststore_password=Secret | ssl_truststore_password has no effect",
                "security_protocol=SSL&sasl_jaas_config=Secret | sasl_jaas_config has no effect",
                "security_protocol=SSL&ssl_truststore_location=Secret | ssl_truststore_location names no file",
                "security_protocol=SSL&ssl_truststore_type=PEM&ssl_truststore_certificates=Secret | TLS cannot be set up",
                "security_protocol=SASL_SSL | sasl_jaas_config must",
                "security_protocol=SASL_SSL&sasl_jaas_config=Secret required; | sasl_jaas_config must",
                "security_protocol=SASL_SSL&sasl_jaas_config=" + LOGIN + " Secret; | sasl_jaas_config must",
                "security_protocol=SASL_SSL&sasl_mechanism=Secret&sasl_jaas_config=" + LOGIN + "; | sasl_mechanism must"
            })
    void aBadSettingIsNamedAndItsValueIsNot(String settings, String expected) {
        Map<String, String> config =
                new LinkedHashMap<>(Map.of("bootstrap_servers", "127.0.0.1:9092", "topic", "changes"));
        for (String setting : settings.split("&", -1)) {
            config.put(setting.split("=", 2)[0], setting.split("=", 2)[1]);
        }

        assertThatThrownBy(() -> new KafkaPlugin().init(new Setup("west", "east", config)))
                .isExactlyInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(expected)
                .hasMessageNotContaining("Secret")
                .hasNoCause();
    }
}
