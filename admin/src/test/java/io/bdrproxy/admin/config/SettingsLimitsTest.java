package io.bdrproxy.admin.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each limit on the settings, from both sides. */
class SettingsLimitsTest {
    private static final String BASE = "site: east\nlisten: 127.0.0.1:6033\nbackend: {address: db, user: bdr}\n";

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            limits: {max_connections: %s}                        | 1       | 0       | max_connections
            limits: {max_connections: %s}                        | 1000000 | 1000001 | max_connections
            limits: {login_timeout: %s}                          | 100ms   | 99ms    | login_timeout
            limits: {login_timeout: %s}                          | 1h      | 3601s   | login_timeout
            limits: {hold_timeout: %s}                           | 100ms   | 99ms    | hold_timeout
            limits: {hold_timeout: %s}                           | 1h      | 3601s   | hold_timeout
            consul: {addresses: [c], cluster: a, session_ttl: %s} | 10s     | 9999ms  | session_ttl
            consul: {addresses: [c], cluster: a, session_ttl: %s} | 24h     | 86401s  | session_ttl
            http: a:%s                                           | 65535   | 65536   | http
            """)
    void aValue(String line, String within, String beyond, String key) throws Exception {
        assertBoundary(BASE + line.formatted(within), BASE + line.formatted(beyond), key + " must be");
    }

    @Test
    void theSitesName() throws Exception {
        assertBoundary(BASE.replace("east", "e".repeat(64)), BASE.replace("east", "e".repeat(65)), "1 to 64");
    }

    @Test
    void theFilesSize() throws Exception {
        String full = BASE + "#".repeat((1 << 20) - BASE.length());
        assertBoundary(full, full + "#", "1 MB");
    }

    private void assertBoundary(String within, String beyond, String cause) throws Exception {
        assertThat(load(within).site()).isNotEmpty();
        assertThatThrownBy(() -> load(beyond))
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining(cause);
    }

    private Settings load(String yaml) throws IOException, SettingsException {
        return Settings.load(Files.writeString(directory.resolve("bdr.yaml"), yaml), Map.of());
    }
}
