package io.bdrproxy.admin.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.bdrproxy.admin.sandbox.Certificates;
import io.bdrproxy.cluster.agent.AgentSettings;
import io.bdrproxy.cluster.consul.ConsulSettings;
import io.bdrproxy.cluster.service.Address;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ConsulSettingsTest {
    private static final String SITE = "site: east\nbackend: {user: bdr}\n";

    /** Five lines, which end inside {@code consul}. */
    private static final String BASE = SITE + "consul:\n  cluster: shop\n  addresses: [consul.example]\n";

    @TempDir
    private Path directory;

    @Test
    void readsEverySetting() throws Exception {
        Certificates files = Certificates.create(directory.resolve("tls"));
        Files.writeString(directory.resolve("token"), "hunter2\r\n");

        Settings settings = load(SITE + """
                consul:
                  addresses: [a.example, 'https://[::1]:8501']
                  cluster: shop
                  kv_prefix: /teams/db/
                  token_file: token
                  session_ttl: 2m
                  tls: {ca: tls/ca.pem}
                agent: {server: e1, automaster: no}
                """);

        ConsulSettings consul = settings.consul();
        assertThat(consul.addresses())
                .map(URI::toString)
                .containsExactly("https://a.example:8500", "https://[::1]:8501");
        assertThat(consul.documentKey()).isEqualTo("teams/db/shop/config");
        assertThat(consul.token().read()).isEqualTo("hunter2");
        assertThat(consul.sessionTtl()).hasMinutes(2);
        assertThat(consul.ca()).isEqualTo(files.authority());
        assertThat(settings.agent()).isEqualTo(new AgentSettings("e1", false));
        assertThat(settings.toString()).doesNotContain("hunter2");
    }

    @Test
    void hasDefaults() throws Exception {
        Settings settings = load(BASE + "agent: {server: e1}");

        assertThat(settings.consul().documentKey()).isEqualTo("bdr/shop/config");
        assertThat(settings.consul().sessionTtl()).hasSeconds(15);
        assertThat(settings.consul().token().read()).isEmpty();
        assertThat(settings.agent().automatic()).isTrue();
        assertThat(load(BASE).agent()).isNull();
    }

    @Test
    void consulNamesTheServersThatHaveNoAddress() throws Exception {
        Settings settings = load(BASE + "links: [{site: west, user: a}, {site: north, user: a, address: db.example}]");

        assertThat(settings.backend().address()).isEqualTo(Address.elected("east"));
        assertThat(settings.links())
                .map(link -> link.source().address())
                .containsExactly(Address.elected("west"), new Address("db.example", 3306));
    }

    @ParameterizedTest
    @CsvSource({
        "127.0.0.1, http://127.0.0.1:8500",
        "consul:8501, http://consul:8501",
        "HTTP://consul:8500/, http://consul:8500",
        "https://consul.example, https://consul.example",
        "[::1], http://[::1]:8500"
    })
    void anAddressMayLeaveOutItsSchemeAndPort(String written, String meant) throws Exception {
        assertThat(load(at("'" + written + "'")).consul().addresses()).containsExactly(URI.create(meant));
    }

    static Stream<Arguments> mistakes() {
        String url = "line 5: consul.addresses must be a URL with no path and no password";
        return Stream.of(
                arguments(SITE + "consul: {token: hunter2}", "line 3: consul.addresses is missing"),
                arguments(SITE + "consul: {addresses: [a]}", "line 3: consul.cluster is missing"),
                arguments(SITE + "consul: {addresses: a}", "line 3: consul.addresses must be a list"),
                arguments(SITE + "consul: {token: a,hunter2}", "line 3: unknown key after consul.token"),
                arguments(at(""), "line 5: consul.addresses is empty"),
                arguments(at("'http://me:hunter2@a'"), url),
                arguments(at("'http://a/v1?token=hunter2'"), url),
                arguments(at("'unix:///run/consul'"), url),
                arguments(at("'a:0'"), url),
                arguments(at("'a:65536'"), url),
                arguments(at("a..b"), url),
                arguments(at("'http://a'") + "  tls: {ca: tls/ca.pem}", "must begin with https://"),
                arguments(BASE + "  tls: {ca: bdr.yaml}", "is not a PEM file"),
                arguments(BASE + "  session_ttl: 9s", "line 6: consul.session_ttl must be a time from 10s to 86400s"),
                arguments(BASE + "  session_ttl: 25h", "line 6: consul.session_ttl must be"),
                arguments(BASE + "  kv_prefix: ../other", "line 6: consul.kv_prefix must be a path"),
                arguments(BASE + "  kv_prefix: a?recurse", "line 6: consul.kv_prefix must be a path"),
                arguments(BASE.replace("shop", "a/b"), "line 4: consul.cluster must be 1 to 64 letters"),
                arguments(BASE + "  token: hunter2\n  token_file: token", "are both given"),
                arguments(BASE + "  token: hunter2", "line 5: consul.addresses must begin with https://, or"),
                arguments(BASE + "  token_file: absent", "there is no such file"),
                arguments(BASE + "  automaster: true", "it belongs under 'agent'"),
                arguments(BASE + "agent: {automaster: true}", "line 6: agent.server is missing"),
                arguments(BASE + "agent: {server: e1, automaster: maybe}", "must be true or false"),
                arguments(SITE + "agent: {server: e1}", "line 3: agent needs consul"),
                arguments(SITE, "line 2: backend.address is missing"),
                arguments(
                        BASE.replace("bdr}", "bdr, address: db}") + "agent: {server: e1}",
                        "line 2: backend.address must be left out with an agent"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("mistakes")
    void aMistakeIsNamedInOneLineThatShowsNoToken(String yaml, String expected) {
        if (yaml.contains("ca.pem")) {
            Certificates.create(directory.resolve("tls"));
        }
        assertThatThrownBy(() -> load(yaml))
                .isInstanceOf(SettingsException.class)
                .message()
                .contains(expected)
                .doesNotContain("hunter2", "\n");
    }

    private static String at(String addresses) {
        return BASE.replace("consul.example", addresses);
    }

    private Settings load(String yaml) throws IOException, SettingsException {
        return Settings.load(Files.writeString(directory.resolve("bdr.yaml"), yaml), Map.of());
    }
}
