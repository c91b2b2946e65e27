package io.bdrproxy.it.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.admin.sandbox.Certificates;
import io.bdrproxy.admin.sandbox.Client;
import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.admin.sandbox.ServerOptions;
import io.bdrproxy.it.harness.Command;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.Driver;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.it.harness.Proxy;
import io.bdrproxy.it.harness.Queries;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoginIT {
    private static final String LOCAL = "127.0.0.1";

    /** To a server, any loopback address but the first is another host. */
    private static final String ELSEWHERE = "127.0.0.2";

    private static final String NATIVE = "mysql_native_password";
    private static final String CIPHER = "SHOW STATUS LIKE 'Ssl_cipher'";
    private static final Map<ServerKind, Proxy> WITHOUT_TLS = new EnumMap<>(ServerKind.class);

    /** A proxy of a server that offers no TLS, and looks up no client's name. */
    private static Proxy withoutTls(ServerKind kind) throws SQLException {
        if (!WITHOUT_TLS.containsKey(kind)) {
            String verbose = kind == ServerKind.MYSQL ? "--log-error-verbosity=3" : "--log-warnings=2";
            Database database =
                    Database.start(kind, ServerOptions.DEFAULT.withoutTls().with("--skip-name-resolve", verbose));
            WITHOUT_TLS.put(kind, Proxy.on(database).start());
        }
        return WITHOUT_TLS.get(kind);
    }

    @AfterAll
    static void stop() {
        for (Proxy proxy : WITHOUT_TLS.values()) {
            try (Database unused = proxy.database()) {
                proxy.close();
            }
        }
    }

    private static String attempt(Login login, String from, boolean tls) throws IOException {
        try (WireClient client = WireClient.dial(login, from)) {
            return client.logIn(login, 0, tls, NATIVE).error();
        }
    }

    @Test
    void theShaPluginsWorkOnAColdCacheWhicheverLegHasTls() throws Exception {
        Database database = Database.shared(ServerKind.MYSQL);
        try (Proxy sidecar = Proxy.on(database)
                .set("backend.tls.ca", database.server().certificates().authority())
                .start()) {
            for (Proxy proxy : List.of(Proxy.shared(ServerKind.MYSQL), sidecar, withoutTls(ServerKind.MYSQL))) {
                for (String plugin : List.of("caching_sha2_password", "sha256_password")) {
                    Login user = proxy.database().newUser().through(proxy);
                    proxy.database()
                            .server()
                            .execute("ALTER USER " + user.user() + " IDENTIFIED WITH " + plugin + " BY '"
                                    + user.password() + "'");
                    for (String offeredFirst : List.of(plugin, NATIVE)) {
                        logInCold(proxy, user, true, offeredFirst);
                        logInCold(proxy, user, false, offeredFirst);
                    }
                    assertThat(attempt(user.as(user.user(), "wrong"), LOCAL, true))
                            .startsWith("1045");
                    assertThat(attempt(user.as(user.user(), "wrong"), LOCAL, false))
                            .startsWith("1045");
                    for (String mode : List.of("--ssl-mode=REQUIRED", "--ssl-mode=DISABLED")) {
                        proxy.database().server().execute("FLUSH PRIVILEGES");
                        Command.client(Client.MYSQL, user)
                                .arguments(mode, "--get-server-public-key", "-e", "DO 1")
                                .run()
                                .success();
                    }
                }
            }
        }
    }

    private static void logInCold(Proxy proxy, Login user, boolean tls, String plugin) throws Exception {
        proxy.database().server().execute("FLUSH PRIVILEGES");
        try (WireClient client = WireClient.dial(user, LOCAL)) {
            assertThat(client.logIn(user, 0, tls, plugin).error())
                    .as("TLS %s, %s first", tls, plugin)
                    .isEmpty();
            proxy.database().server().execute("FLUSH PRIVILEGES");
            assertThat(client.changeUser(user).error()).isEmpty();
            assertThat(client.value("SELECT CURRENT_USER()")).isEqualTo(user.user() + "@%");
        }
    }

    @Test
    void ed25519Works() throws Exception {
        Proxy proxy = Proxy.shared(ServerKind.MARIADB);
        Login user = proxy.database().newUser().through(proxy);
        proxy.database()
                .server()
                .execute(
                        "INSTALL SONAME 'auth_ed25519'",
                        "ALTER USER " + user.user() + " IDENTIFIED VIA ed25519 USING PASSWORD('" + user.password()
                                + "')");
        assertThat(user.value("SELECT CURRENT_USER()")).isEqualTo(user.user() + "@%");
        Command.client(Client.MARIADB, user).arguments("-e", "DO 1").run().success();
    }

    /** Cloud IAM plugins ask for the token in this way. MariaDB's test package has one that needs no cloud. */
    @Test
    void aClearTextTokenLogsInOverTls() throws Exception {
        Path clientTest = Path.of(Command.client(
                        Client.MARIADB_CLIENT_TEST,
                        Proxy.shared(ServerKind.MARIADB).root())
                .program());
        Path plugins = clientTest.resolveSibling("../lib/mysql/plugin").normalize();
        String token = "db.example:3306/?Action=connect&Signature=" + "0123456789".repeat(30);
        try (Database database = Database.start(
                        ServerKind.MARIADB,
                        ServerOptions.DEFAULT.with(
                                "--plugin-dir=" + plugins,
                                "--plugin-maturity=unknown",
                                "--plugin-load-add=auth_test_plugin"));
                Proxy proxy = Proxy.on(database).start()) {
            database.server().execute("CREATE USER iam IDENTIFIED VIA cleartext_plugin_server USING '" + token + "'");
            Login iam = proxy.root().as("iam", token);
            for (Driver driver : Driver.values()) {
                try (Connection connection = iam.connect(driver, driver.tls(true))) {
                    assertThat(Queries.value(connection, "SELECT CURRENT_USER()"))
                            .isEqualTo("iam@%");
                }
            }
            assertThat(attempt(iam.as("iam", "expired"), LOCAL, true)).startsWith("1045");
            assertThat(proxy.log()).doesNotContain("Signature");
        }
    }

    @Test
    void anExpiredPasswordCanBeChangedFromAnotherHost() throws Exception {
        for (ServerKind kind : Needs.kinds()) {
            Proxy proxy = withoutTls(kind);
            proxy.database().server().execute("CREATE USER expired@'%' IDENTIFIED BY 'old' PASSWORD EXPIRE");
            Login expired = proxy.root().as("expired", "old");
            try (WireClient client = WireClient.dial(expired, ELSEWHERE)) {
                assertThat(client.logIn(
                                        expired,
                                        WireClient.EXPIRED_PASSWORDS | WireClient.MULTI_STATEMENTS,
                                        false,
                                        NATIVE)
                                .error())
                        .isEmpty();
                String change = kind == ServerKind.MYSQL
                        ? "ALTER USER USER() IDENTIFIED BY 'ne;w'"
                        : "SET PASSWORD = PASSWORD('ne;w')";
                client.command(client.query(change));
                assertThat(client.read().error()).isEmpty();
            }
            assertThat(attempt(expired.as("expired", "ne;w"), ELSEWHERE, false)).isEmpty();
        }
    }

    @EachKind
    void theGreetingIsTheServersOwn(ServerKind kind) throws Exception {
        Proxy proxy = Proxy.shared(kind);
        try (WireClient direct = WireClient.open(proxy.database().root(), 0);
                WireClient client = WireClient.open(proxy.root(), 0);
                WireClient killer = WireClient.open(proxy.root(), 0)) {
            assertThat(client.version()).isEqualTo(direct.version());
            assertThat(client.value("SELECT CONNECTION_ID()")).isEqualTo(Long.toString(client.connectionId()));

            client.command(client.query("SELECT SLEEP(50)"));
            String running = "SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE info = 'SELECT SLEEP(50)'";
            await().until(() -> direct.value(running).equals("1"));
            killer.execute("KILL QUERY " + client.connectionId());
            await().until(() -> direct.value(running).equals("0"));
            client.exchange();
            assertThat(client.value("SELECT 7")).isEqualTo("7");
        }
    }

    @EachKind
    void theBackendLegHasTlsExactlyWhenTheClientsHas(ServerKind kind) throws Exception {
        Proxy proxy = Proxy.shared(kind);
        Login user = proxy.database().newUser().through(proxy);
        proxy.database().server().execute("ALTER USER " + user.user() + " REQUIRE SSL");
        assertThat(attempt(user, LOCAL, false)).startsWith("1045");
        for (Driver driver : Driver.values()) {
            try (Connection connection = user.connect(driver, driver.tls(true))) {
                assertThat(Queries.rows(connection, CIPHER).getFirst().getLast())
                        .isNotEmpty();
            }
        }
    }

    @EachKind
    void withACaEveryBackendLegIsVerifiedAndPlainClientsMustBeLocal(ServerKind kind, @TempDir Path directory)
            throws Exception {
        Database database = Database.shared(kind);
        Path authority = database.server().certificates().authority();
        try (Proxy proxy = Proxy.on(database).set("backend.tls.ca", authority).start()) {
            assertThat(proxy.root().rows(CIPHER).getFirst().getLast()).isNotEmpty();
        }
        try (Proxy proxy = Proxy.on(database)
                .set("backend.tls.ca", Certificates.create(directory).authority())
                .launch()) {
            proxy.process().awaitUntil("it listens", () -> proxy.log().contains("Listening"));
            assertThat(attempt(proxy.root(), LOCAL, false)).startsWith("1158").contains("TLS");
        }
        Database plain = withoutTls(kind).database();
        try (Proxy proxy = Proxy.on(plain).set("backend.tls.ca", authority).launch()) {
            proxy.process().awaitUntil("it listens", () -> proxy.log().contains("Listening"));
            assertThat(attempt(proxy.root(), LOCAL, true)).startsWith("1158").contains("offers no TLS");
        }
    }

    @EachKind
    void aClientOnAnotherHostNeverEntersALocalAccount(ServerKind kind) throws Exception {
        Proxy proxy = withoutTls(kind);
        proxy.database()
                .server()
                .execute(
                        "CREATE USER near@localhost, near@'127.0.0.1'",
                        "CREATE USER both_ways@localhost, both_ways@'127.0.0.1'",
                        "CREATE USER both_ways@'%', subnet@'127.0.0.0/255.255.255.0'");
        Login near = proxy.root().as("near", "");
        assertThat(attempt(near, LOCAL, false)).isEmpty();
        assertThat(attempt(near, ELSEWHERE, false)).startsWith("1045");
        assertThat(attempt(near.as("subnet", ""), ELSEWHERE, false)).isEmpty();
        try (WireClient client = WireClient.dial(near, ELSEWHERE)) {
            assertThat(client.logIn(near.as("both_ways", ""), 0, false, NATIVE).error())
                    .isEmpty();
            assertThat(client.value("SELECT CURRENT_USER()")).isEqualTo("both_ways@%");
            assertThat(client.changeUser(near).code()).isEqualTo(1045);
        }
    }

    @EachKind
    void aCommandSentAheadOfTheLoginsEndIsJudged(ServerKind kind) throws Exception {
        Proxy proxy = withoutTls(kind);
        Login root = proxy.newSchema();
        root.execute("ADMIN SET BDR ROLE SECONDARY");
        try (WireClient client = WireClient.dial(root, LOCAL)) {
            WireLogin login =
                    client.respond(root, 0, false, kind == ServerKind.MYSQL ? "caching_sha2_password" : NATIVE);
            client.command(client.query("CREATE TABLE early (a INT)"));
            assertThat(login.finish().error()).isEmpty();
            assertThat(client.read().code()).isEqualTo(8263);
        }
    }

    @EachKind
    void changingUserChangesWhoMayAdminister(ServerKind kind) throws Exception {
        Proxy proxy = Proxy.shared(kind);
        try (WireClient client = WireClient.open(proxy.root(), 0)) {
            assertThat(client.code("ADMIN SHOW BDR ROLE")).isZero();
            assertThat(client.changeUser(proxy.database().newUser()).error()).isEmpty();
            assertThat(client.code("ADMIN SHOW BDR ROLE")).isEqualTo(1227);
        }
    }

    /** Servers count a broken handshake toward blocking its address, and a denied login not at all. */
    @EachKind
    void aProbeThatConnectsAndClosesIsADeniedLoginToTheServer(ServerKind kind) throws Exception {
        Proxy proxy = withoutTls(kind);
        String before = proxy.database().server().log();
        for (int i = 0; i < 30; i++) {
            try (WireClient probe = WireClient.dial(proxy.root(), ELSEWHERE)) {
                if (i % 3 > 0) {
                    probe.read();
                }
                if (i % 3 > 1) {
                    probe.raw(new Bytes().text("GET / HTTP/1.1\r\n\r\n").toArray());
                }
            }
        }
        await().untilAsserted(() -> assertThat(proxy.database()
                        .server()
                        .log()
                        .substring(before.length())
                        .lines())
                .filteredOn(line -> line.contains("Access denied for user 'bdr-proxy-abandoned-login'"))
                .hasSize(30));
    }

    @Test
    void aHealthCheckThatKnowsNoPluginsLogsInOrIsADeniedLogin() throws Exception {
        Proxy proxy = withoutTls(ServerKind.MYSQL);
        Login modern = proxy.database().newUser().through(proxy);
        assertThat(checkWithoutPlugins(modern).code()).isEqualTo(1251);
        await().until(() -> proxy.database().server().log().contains("Access denied for user '" + modern.user() + "'"));

        String hasNative = "SELECT COUNT(*) FROM information_schema.PLUGINS WHERE plugin_name = '" + NATIVE + "'";
        if (proxy.root().value(hasNative).equals("1")) {
            proxy.database().server().execute("CREATE USER checker IDENTIFIED WITH " + NATIVE);
            assertThat(checkWithoutPlugins(modern.as("checker", "")).error()).isEmpty();
            proxy.database().server().execute("ALTER USER checker IDENTIFIED BY 'secret'");
            assertThat(checkWithoutPlugins(modern.as("checker", "secret")).error())
                    .isEmpty();
            assertThat(checkWithoutPlugins(modern.as("checker", "wrong")).code())
                    .isEqualTo(1045);
        }
    }

    /** As HAProxy's {@code option mysql-check ... post-41} does it. */
    private static Packet checkWithoutPlugins(Login login) throws IOException {
        try (WireClient client = WireClient.dial(login, LOCAL)) {
            client.readGreeting();
            byte[] answer = new WireLogin(client, login.password(), NATIVE, client.scramble(), false).firstAnswer();
            client.send(new Bytes()
                    .number(0x8200, 4)
                    .number(1 << 23, 4)
                    .number(33, 1)
                    .zeros(23)
                    .terminated(login.user())
                    .value(answer)
                    .toArray());
            return client.read();
        }
    }

    @Test
    void aClientThatLeavesWhenItsPasswordIsDueIsADeniedLogin() throws Exception {
        Proxy proxy = withoutTls(ServerKind.MYSQL);
        Login user = proxy.database().newUser().through(proxy);
        try (WireClient client = WireClient.dial(user, LOCAL)) {
            client.respond(user, 0, false, "caching_sha2_password");
            assertThat(client.read().text()).isEqualTo("\1\4");
        }
        await().until(() -> proxy.database().server().log().contains("Access denied for user '" + user.user() + "'"));
    }

    @EachKind
    void aLoginThatTheServerWouldCountAsBrokenNeverReachesIt(ServerKind kind) throws Exception {
        Proxy proxy = withoutTls(kind);
        assertThat(answerTo(proxy, 54, 20, 0).error()).contains("1231", "utf16");
        assertThat(answerTo(proxy, 45, 20, 100).error()).contains("1835", "attributes");
        assertThat(answerTo(proxy, 45, 7, 0).marker())
                .as("a request to start again")
                .isEqualTo(0xFE);
    }

    private static Packet answerTo(Proxy proxy, int collation, int scramble, int attributes) throws IOException {
        try (WireClient client = WireClient.dial(proxy.root(), LOCAL)) {
            client.read();
            client.send(new Bytes()
                    .number(1 | 1 << 9 | 1 << 15 | 1 << 19 | 1 << 20, 8)
                    .number(collation, 1)
                    .zeros(23)
                    .terminated("root")
                    .value(new byte[scramble])
                    .terminated(NATIVE)
                    .number(attributes, 1)
                    .toArray());
            return client.read();
        }
    }

    @EachKind
    void aWrongCaBreaksNoFurtherHandshakesAndIsMendedAtOnce(ServerKind kind, @TempDir Path directory) throws Exception {
        String verbose = kind == ServerKind.MYSQL ? "--log-error-verbosity=3" : "--log-warnings=2";
        Path authority = Certificates.create(directory).authority();
        try (Database database = Database.start(kind, ServerOptions.DEFAULT.with("--skip-name-resolve", verbose));
                Proxy proxy = Proxy.on(database)
                        .createServiceAccount()
                        .set("backend.tls.ca", authority)
                        .launch()) {
            Callable<Long> denied = () -> database.server()
                    .log()
                    .lines()
                    .filter(line -> line.contains("Access denied for user 'bdr-proxy-abandoned-login'"))
                    .count();
            await().until(() -> denied.call() >= 4);
            for (int i = 0; i < 10; i++) {
                assertThat(attempt(proxy.root(), LOCAL, i % 2 == 0))
                        .startsWith("1158")
                        .contains("TLS");
            }
            await().untilAsserted(() -> {
                long aborted = Long.parseLong(database.root()
                        .rows("SHOW GLOBAL STATUS LIKE 'Aborted_connects'")
                        .getFirst()
                        .getLast());
                assertThat(aborted - denied.call()).isBetween(1L, 4L);
            });
            Files.write(
                    authority,
                    Files.readAllBytes(database.server().certificates().authority()));
            proxy.awaitReady();
            await().ignoreExceptions()
                    .until(() -> proxy.root().value("SELECT 1").equals("1"));
        }
    }

    @EachKind
    void anErrorInPlaceOfTheGreetingReachesTheClient(ServerKind kind) throws Exception {
        try (Database database =
                        Database.start(kind, ServerOptions.DEFAULT.withoutTls().with("--skip-name-resolve"));
                Proxy proxy = Proxy.on(database).start()) {
            database.server()
                    .execute(
                            "RENAME USER bdr@'%' TO bdr@'127.0.0.1', root@'%' TO root@'127.0.0.1'", "FLUSH PRIVILEGES");
            assertThat(attempt(proxy.root(), ELSEWHERE, false)).startsWith("1130");
            database.server().kill();
            assertThat(attempt(proxy.root(), LOCAL, false)).startsWith("1158").contains("cannot reach its database");
        }
    }

    @Test
    void aCertificateSwappedBySymlinkIsUsedAndAHalfWrittenOneIsNot(@TempDir Path directory) throws Exception {
        Certificates first = Certificates.create(directory.resolve("first"));
        Certificates second = Certificates.create(directory.resolve("second"));
        Path link = Files.createSymbolicLink(directory.resolve("current"), first.directory());
        var current = new Certificates(link);
        try (Proxy proxy = Proxy.on(Database.shared(Needs.anyKind()))
                .set("tls.certificate", current.certificate())
                .set("tls.key", current.key())
                .start()) {
            assertThat(shown(proxy)).isEqualTo(read(first));

            String whole = Files.readString(second.certificate());
            Certificate expected = read(second);
            Files.writeString(second.certificate(), whole.substring(0, whole.length() / 2));
            Files.move(
                    Files.createSymbolicLink(directory.resolve("next"), second.directory()),
                    link,
                    StandardCopyOption.ATOMIC_MOVE);
            await().until(() -> proxy.log().contains("The old certificate stays in use"));
            assertThat(shown(proxy)).isEqualTo(read(first));

            Files.writeString(second.certificate(), whole);
            await().until(() -> shown(proxy).equals(expected));
        }
    }

    private static Certificate shown(Proxy proxy) throws IOException {
        try (WireClient client = WireClient.dial(proxy.root(), LOCAL)) {
            assertThat(client.logIn(proxy.root(), 0, true, NATIVE).error()).isEmpty();
            return client.peerCertificate();
        }
    }

    private static Certificate read(Certificates files) throws Exception {
        try (var input = Files.newInputStream(files.certificate())) {
            return CertificateFactory.getInstance("X.509").generateCertificate(input);
        }
    }
}
