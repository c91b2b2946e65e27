package io.bdrproxy.plugin.kafka;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import javax.security.auth.login.AppConfigurationEntry;
import org.apache.kafka.common.security.JaasContext;
import org.apache.kafka.common.security.ssl.DefaultSslEngineFactory;

/** Tries the settings of TLS and SASL as far as that can be done with no server. */
final class SecuritySettings {
    private static final List<String> MECHANISMS =
            List.of("PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512", "GSSAPI", "OAUTHBEARER");

    private SecuritySettings() {}

    static void check(Map<String, ?> values, Set<String> given) {
        String protocol = String.valueOf(values.get("security.protocol")).toUpperCase(Locale.ROOT);
        if (!protocol.endsWith("SSL")) {
            requireNone("ssl_", "SSL or SASL_SSL", given);
        } else if (values.get("ssl.engine.factory.class") == null) {
            checkTls(values, given);
        }
        if (protocol.startsWith("SASL")) {
            checkLogin(values);
        } else {
            requireNone("sasl_", "SASL_SSL or SASL_PLAINTEXT", given);
        }
    }

    /** The producer would ignore them, and send rows in the clear. */
    private static void requireNone(String prefix, String protocols, Set<String> given) {
        for (String name : given) {
            if (name.startsWith(prefix)) {
                throw new IllegalArgumentException(name + " has no effect unless security_protocol is " + protocols);
            }
        }
    }

    private static void checkTls(Map<String, ?> values, Set<String> given) {
        for (String key : List.of("ssl.truststore.location", "ssl.keystore.location")) {
            if (values.get(key) instanceof String file && !new File(file).canRead()) {
                throw new IllegalArgumentException(key.replace('.', '_') + " names no file that can be read");
            }
        }
        try (var factory = new DefaultSslEngineFactory()) {
            factory.configure(values);
            factory.createClientSslEngine("broker", 0, (String) values.get("ssl.endpoint.identification.algorithm"));
        } catch (RuntimeException unusable) {
            Throwable cause = unusable;
            while (cause.getCause() != null) {
                cause = cause.getCause();
            }
            throw new IllegalArgumentException("TLS cannot be set up ("
                    + cause.getClass().getSimpleName() + "); check "
                    + given.stream().filter(name -> name.startsWith("ssl_")).collect(joining(", ")));
        }
    }

    private static void checkLogin(Map<String, ?> values) {
        boolean kafkasOwn;
        try {
            AppConfigurationEntry entry =
                    JaasContext.loadClientContext(values).configurationEntries().getFirst();
            kafkasOwn = Class.forName(entry.getLoginModuleName()).getName().startsWith("org.apache.kafka.");
        } catch (ClassNotFoundException | RuntimeException unusable) {
            throw new IllegalArgumentException(
                    "sasl_jaas_config must name a login module, its flag and its options, and end with a semicolon");
        }
        if (kafkasOwn && !MECHANISMS.contains(String.valueOf(values.get("sasl.mechanism")))) {
            throw new IllegalArgumentException("sasl_mechanism must be one of " + String.join(", ", MECHANISMS));
        }
    }
}
