package io.bdrproxy.admin.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.bdrproxy.admin.sandbox.Certificates;
import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.service.BackendSettings.Verification;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.proxy.server.ProxySettings;
import io.bdrproxy.replicator.LinkSettings;
import io.bdrproxy.replicator.TableFilter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    /** Five lines, which end inside {@code backend}. */
    private static final String BASE = """
            site: east
            listen: 127.0.0.1:6033
            backend:
              address: db.example
              user: bdr
            """;

    /** Ten lines, which end inside a link. */
    private static final String LINK = BASE + """
            links:
              - site: west
                address: db.west.example
                user: reader
                password: hunter2
            """;

    private static final Map<String, String> ENVIRONMENT = Map.of("SECRET", "a: ${B} #$1\\", "PORT", "3307");

    @TempDir
    private Path directory;

    @Test
    void readsEverySettingWithPathsFromTheFilesDirectory() throws Exception {
        Certificates files = Certificates.create(directory.resolve("tls"));
        Files.writeString(directory.resolve("secret"), "from a file\n");

        Settings settings = load("""
                site: East_1-a
                listen: '[::1]:6033'
                http: 0.0.0.0:6080
                backend:
                  address: db.example:${PORT}
                  user: bdr
                  password_file: secret
                  tls: {ca: tls/ca.pem, verify_name: no}
                tls: {certificate: tls/certificate.pem, key: tls/key.pem}
                limits: {max_connections: 50, login_timeout: 1500ms, hold_timeout: 1m}
                dns:
                  servers: [127.0.0.1:5353, '[::1]']
                """);

        assertThat(settings.site()).isEqualTo("East_1-a");
        assertThat(settings.http()).isEqualTo(new Address("0.0.0.0", 6080));
        assertThat(settings.proxy())
                .isEqualTo(new ProxySettings(
                        new Address("::1", 6033),
                        new ProxySettings.Certificate(files.certificate(), files.key()),
                        50,
                        Duration.ofMillis(1500),
                        Duration.ofMinutes(1),
                        Map.of()));
        assertThat(settings.dns().servers())
                .map(Address::of)
                .containsExactly(new Address("127.0.0.1", 5353), new Address("::1", 53));
        assertThat(settings.backend().address()).isEqualTo(new Address("db.example", 3307));
        assertThat(settings.backend().password().read()).isEqualTo("from a file");
        assertThat(settings.backend().tls()).isEqualTo(new Verification(files.authority(), false));
    }

    @Test
    void readsLinks() throws Exception {
        Certificates files = Certificates.create(directory.resolve("tls"));
        Files.writeString(directory.resolve("secret"), "from a file\n");
        Settings settings = load(LINK + """
                  - site: us-north-1
                    address: 10.0.0.3:${PORT}
                    user: bdr
                    password_file: secret
                    tls: {ca: tls/ca.pem}
                    read_from: replica
                    ddl: stamped
                    include: [shop, '`odd name`.t']
                    exclude: [shop.tmp_*]
                    last_writer_wins: [shop.settings]
                scratch: tls
                """);
        assertThat(settings.scratch()).isEqualTo(directory.resolve("tls"));
        assertThat(settings.links()).map(LinkSettings::site).containsExactly("west", "us-north-1");
        LinkSettings north = settings.links().getLast();
        assertThat(north.source().address()).isEqualTo(new Address("10.0.0.3", 3307));
        assertThat(north.source().password().read()).isEqualTo("from a file");
        assertThat(north.source().tls()).isEqualTo(new Verification(files.authority(), true));
        assertThat(north.replicaOnly()).isTrue();
        assertThat(north.tables()).isEqualTo(TableFilter.of(List.of("shop", "`odd name`.t"), List.of("shop.tmp_*")));
        assertThat(north.lastWriterWins()).isEqualTo(TableFilter.only(List.of("shop.settings")));
    }

    @Test
    void byDefaultALinkCarriesEveryTableAndLetsNoInsertReplaceAnother() throws Exception {
        Settings settings = load(LINK);
        LinkSettings west = settings.links().getFirst();
        var orders = new ObjectName("shop", "orders");
        assertThat(west.source().address()).isEqualTo(new Address("db.west.example", 3306));
        assertThat(west.replicaOnly()).isFalse();
        assertThat(west.tables().carries(orders)).isTrue();
        assertThat(west.lastWriterWins().carries(orders)).isFalse();
        assertThat(settings.scratch()).isDirectory();
        assertThat(load(BASE).links()).isEmpty();
    }

    @Test
    void readsAccounts() throws Exception {
        Files.writeString(directory.resolve("secret"), "from a file\n");

        var accounts = load(BASE + """
                accounts:
                  - {user: app, password_file: secret}
                  - user: App
                    password: ${PORT}
                  - {user: open, password: ''}
                """).proxy().accounts();

        assertThat(accounts).containsOnlyKeys("app", "App", "open");
        assertThat(accounts.get("app").read()).isEqualTo("from a file");
        assertThat(accounts.get("App").read()).isEqualTo("3307");
        assertThat(accounts.get("open").read()).isEmpty();
    }

    @Test
    void whatIsLeftOutHasASafeDefault() throws Exception {
        Certificates.create(directory);

        Settings settings = load(BASE + "  tls: {ca: ca.pem}");

        assertThat(settings.http()).isNull();
        assertThat(settings.backend().address().port()).isEqualTo(3306);
        assertThat(settings.backend().tls().verifyName()).isTrue();
        assertThat(settings.proxy().maxConnections()).isEqualTo(ProxySettings.DEFAULT_MAX_CONNECTIONS);
        assertThat(settings.proxy().loginTimeout()).isEqualTo(ProxySettings.DEFAULT_LOGIN_TIMEOUT);
        assertThat(settings.proxy().holdTimeout()).hasSeconds(15);
        assertThat(settings.proxy().accounts()).isEmpty();
        assertThat(settings.dns().servers()).isEmpty();
        assertThat(load(BASE.replace("listen", "http")).proxy()).isNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"0123", "no", "1e3", "null", "~", "0x1F", "1_000", "2024-01-01", "1.10", "a$$b", "a#b", "<<"})
    void aValueStaysText(String password) throws Exception {
        assertThat(password(password)).isEqualTo(password);
    }

    @Test
    void aVariableIsReplacedOnceAndStaysText() throws Exception {
        assertThat(password("${SECRET}")).isEqualTo("a: ${B} #$1\\");
        assertThat(password("\"x${PORT}y${PORT}\"")).isEqualTo("x3307y3307");
        assertThat(password("$${PORT}")).isEqualTo("${PORT}");
    }

    @Test
    void aFileSavedOnWindowsReadsAlike() throws Exception {
        Settings settings = load("\uFEFF" + (BASE + "  password: abc  \n").replace("\n", "\r\n"));

        assertThat(settings.site()).isEqualTo("east");
        assertThat(settings.backend().password().read()).isEqualTo("abc");
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(
                arguments(
                        BASE + "  pasword: hunter2",
                        "line 6: unknown key 'pasword' in backend; did you mean 'password'?"),
                arguments(
                        BASE + "  password-file: x",
                        "line 6: unknown key 'password-file' in backend; did you mean 'password_file'?"),
                arguments(BASE + "HTTP: a:1", "did you mean 'http'?"),
                arguments(BASE + "  username: x", "the nearest is 'user'"),
                arguments(BASE + "password: hunter2", "line 6: unknown key 'password'; it belongs under 'backend'"),
                arguments(BASE + "site: west", "line 6: site is given twice, first on line 1"),
                arguments(LINK + "    plugins: [{name: nothing}]", "line 11: links.plugins.name names no plugin"),
                arguments(LINK + "    plugins: [{name: mine, jar: absent.jar}]", "absent.jar does not exist"),
                arguments(LINK + "    ddl: some", "line 11: links.ddl must be stamped or all"),
                arguments(LINK + "    ddl: hunter2", "line 11: links.ddl must be stamped"),
                arguments(LINK + "    read_from: hunter2", "line 11: links.read_from must be any or replica"),
                arguments(LINK + "    include: shop", "line 11: links.include must be a list"),
                arguments(LINK + "    include: []", "line 11: links.include is empty"),
                arguments(
                        LINK + "    exclude:\n    - a\n    - a.b.hunter2", "line 13: links.exclude must hold patterns"),
                arguments(LINK + "    last_writer_wins: [shop.%]", "links.last_writer_wins must hold patterns"),
                arguments(LINK + "    excludes: [a]", "in links; did you mean 'exclude'?"),
                arguments(LINK + "    tls: {ca: absent}", "line 11: links.tls.ca cannot be used"),
                arguments(LINK + "exclude: [a]", "line 11: unknown key 'exclude'; it belongs under 'links'"),
                arguments(LINK + "scratch: absent", "absent is not a directory that can be written to"),
                arguments(LINK + "scratch: bdr.yaml", "line 11: scratch cannot be used"),
                arguments(LINK.replace("site: west", "site: East"), "line 7: links.site is this site's own name"),
                arguments(LINK.replace("db.west", "db"), "line 8: links.address is the same as backend.address"),
                arguments(
                        LINK + "  - {site: West, address: b, user: bdr}",
                        "line 11: links.site is the same as in an earlier"),
                arguments(
                        LINK + "  - {site: north, address: db.west.example, user: bdr}",
                        "line 11: links.address is the same as in an earlier"),
                arguments(BASE + "links: [{address: b, user: bdr}]", "line 6: links.site is missing"),
                arguments(BASE + "links: {site: west, password: hunter2}", "line 6: links must be a list"),
                arguments(BASE + "links: [{password: a,hunter2}]", "unknown key after links.password"),
                arguments(
                        BASE + "  password: ${ABSENT}",
                        "line 6: backend.password needs the environment variable ABSENT"),
                arguments(BASE + "  password: ${X:-hunter2}", "write $${ for a literal"),
                arguments(BASE + "  password: #hunter2", "line 6: backend.password has no value"),
                arguments(BASE + "  password: !hunter2 x", "line 6: YAML tags"),
                arguments(BASE + "  password: &hunter2 x", "line 6: YAML tags"),
                arguments(BASE + "  password: *hunter2", "line 6: YAML tags"),
                arguments(BASE + "  password: @hunter2", "line 6: not valid YAML"),
                arguments(BASE + "  password: 'hunter2\nhttp: a:1\n", "line 6: not valid YAML"),
                arguments(BASE + "  password:hunter2\nhttp: a:1\n", "line 6: not valid YAML"),
                arguments(BASE + "  password: [hunter2]", "line 6: backend.password must be a single value"),
                arguments(BASE + "  password: \u201Chunter2\u201D", "curly quotes"),
                arguments(BASE + "  password: |\n    hunter2\n", "runs on over a line end"),
                arguments(BASE + "    password hunter2", "line 5: backend.user runs on over a line end"),
                arguments(BASE + "\tpassword: hunter2", "line 6: not valid YAML: it is indented with a tab"),
                arguments("site: a\nbackend: {password: ab,hunter2}", "line 2: unknown key after backend.password"),
                arguments("site: a\nbackend: {password:hunter2}", "line 2: expected 'key: value'"),
                arguments(
                        BASE + "  password: hunter2\n  password_file: x",
                        "line 7: backend.password_file and password are both"),
                arguments(BASE + "  password_file: absent", "absent: there is no such file"),
                arguments(BASE + "  tls: {ca: bdr.yaml}", "is not a PEM file of certificates"),
                arguments(
                        BASE + "  tls: true",
                        "backend.tls must hold 'key: value' lines, with keys from: ca, verify_name"),
                arguments(BASE + "tls: {key: bdr.yaml}", "line 6: tls.certificate is missing"),
                arguments(BASE + "limits:\n", "line 6: limits is empty"),
                arguments(
                        BASE + "limits: {max_connections: 0}", "limits.max_connections must be a whole number from 1"),
                arguments(BASE + "limits: {login_timeout: soon}", "limits.login_timeout must be a time"),
                arguments(BASE + "http: 127.0.0.1:6033", "line 6: http is the same as listen"),
                arguments(BASE + "limits: {hold_timeout: 0}", "limits.hold_timeout must be a time"),
                arguments(BASE + "dns: {servers: 127.0.0.1}", "line 6: dns.servers must be a list"),
                arguments(BASE + "dns: {servers: []}", "line 6: dns.servers is empty"),
                arguments(BASE + "dns:\n  servers:\n  - 127.0.0.1\n  - ns.example", "line 9: dns.servers must hold IP"),
                arguments(BASE + "accounts: {user: a, password: hunter2}", "line 6: accounts must be a list"),
                arguments(BASE + "accounts: [app:hunter2]", "line 6: accounts must hold 'key: value' lines"),
                arguments(
                        BASE + "accounts:\n- user: a\n- password: hunter2",
                        "line 7: accounts has an entry with neither"),
                arguments(BASE + "accounts: [{password: hunter2}]", "line 6: accounts.user is missing"),
                arguments(BASE + "accounts: [{user: a, password: b,hunter2}]", "unknown key after accounts.password"),
                arguments(
                        BASE + "accounts:\n- {user: a, password: b}\n- {user: a, password: hunter2}",
                        "line 8: accounts.user is the same as in an earlier entry"),
                arguments(BASE.replace("listen", "http") + "accounts: []", "accounts is for the proxy"),
                arguments(BASE + "http: 6080", "line 6: http must be a host and a port"),
                arguments(BASE + "http: a:65536", "line 6: http must be a host and a port"),
                arguments(BASE + "---\nsite: west", "line 6: a second YAML document"),
                arguments(
                        BASE.replace("db.example", "mysql://bdr:hunter2@db/"),
                        "line 4: backend.address must be a host"),
                arguments(
                        BASE.replace("db.example", "127.0.0.1:6033"), "line 2: listen is the same as backend.address"),
                arguments(BASE.replace("listen", "http") + "limits: {}", "limits is for the proxy"),
                arguments(BASE.replace("east", "east coast"), "line 1: site must be 1 to 64 letters"),
                arguments(BASE.replace("site: east\n", ""), "site is missing"),
                arguments("```yaml\n" + BASE + "```\n", "line 1: not valid YAML: it is a Markdown code fence"),
                arguments(BASE.replace("site: ", "site:\u00A0"), "line 1: not valid YAML: it holds a no-break space"),
                arguments("# nothing\n", "is empty"),
                arguments("hunter2", "the file must hold 'key: value' lines"),
                arguments("site: " + "[".repeat(500_000), "nested more than 16 deep"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("mistakes")
    void aMistakeIsNamedInOneLineThatShowsNoPassword(String yaml, String expected) {
        SettingsException failure = catchThrowableOfType(SettingsException.class, () -> load(yaml));

        assertThat(failure).hasNoCause();
        assertThat(failure.getMessage()).contains("bdr.yaml", expected).doesNotContain("hunter2", "\n");
    }

    @Test
    void noPunctuationInAnUnquotedPasswordCrashesOrShowsIt() throws IOException {
        var random = new Random(7);
        String punctuation = "!\"#%&'*,-:<>?@[\\]`{|}~ Uux\t";
        int refused = 0;
        for (int round = 0; round < 2_000; round++) {
            var password = new StringBuilder("hunter2");
            for (int i = random.nextInt(4); i >= 0; i--) {
                password.insert(
                        random.nextBoolean() ? 0 : password.length(),
                        punctuation.charAt(random.nextInt(punctuation.length())));
            }
            for (String yaml : List.of(
                    BASE + "  password: " + password,
                    "site: a\nbackend: {address: db, user: bdr, password: " + password + "}")) {
                try {
                    load(yaml);
                } catch (SettingsException failure) {
                    refused++;
                    assertThat(failure.getMessage()).as(yaml).doesNotContain("hunter");
                }
            }
        }
        assertThat(refused).isGreaterThan(1_000);
    }

    private String password(String written) throws Exception {
        return load(BASE + "  password: " + written).backend().password().read();
    }

    private Settings load(String yaml) throws IOException, SettingsException {
        return Settings.load(Files.writeString(directory.resolve("bdr.yaml"), yaml), ENVIRONMENT);
    }
}
