package io.bdrproxy.it.switchover;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.cluster.dns.DnsSettings;
import io.bdrproxy.cluster.dns.Lookup;
import io.bdrproxy.cluster.dns.NameResolver;
import io.bdrproxy.cluster.dns.NameResolver.Search;
import io.bdrproxy.it.harness.DnsServer;
import io.bdrproxy.it.harness.DnsServer.Fault;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(30)
class NameResolverTest {
    private static final Search NO_SEARCH = new Search(List.of(), 1);
    private static final Search KUBERNETES = new Search(List.of("shop.svc.test", "svc.test"), 5);

    private final DnsServer dns = new DnsServer();

    @TempDir
    private Path directory;

    @AfterEach
    void stop() {
        dns.close();
    }

    @Test
    void remembersNothingWhateverTheTtl() {
        dns.ttl(300);
        dns.alias("db.test", "one.test");
        dns.point("one.test", "127.0.0.2");
        try (NameResolver resolver = resolver("db.test", NO_SEARCH)) {
            assertThat(resolver.lookUp(null).join()).hasToString("127.0.0.2 (TTL 300 s)");
            dns.fail(Fault.NXDOMAIN);
            assertThat(resolver.lookUp(null).join()).isInstanceOf(Lookup.Failed.class);
            dns.fail(Fault.NONE);
            dns.alias("db.test", "two.test");
            dns.point("two.test", "127.0.0.3");
            assertThat(resolver.lookUp(null).join()).hasToString("127.0.0.3 (TTL 300 s)");
        }
    }

    @Test
    void lookupsComeFromChangingPortsAndMakeLittleGarbage() {
        dns.point("db.test", "127.0.0.2");
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        int lookups = 50;
        try (NameResolver resolver = resolver("db.test", NO_SEARCH)) {
            resolver.lookUp(null).join();
            long before = threads.getTotalThreadAllocatedBytes();
            for (int i = 0; i < lookups; i++) {
                assertThat(resolver.lookUp(null).join()).hasToString("127.0.0.2 (TTL 1 s)");
            }
            assertThat((threads.getTotalThreadAllocatedBytes() - before) / lookups)
                    .isLessThan(400_000);
        }
        assertThat(dns.sourcePorts()).hasSizeGreaterThan(lookups / 2);
    }

    @Test
    void aChainOfAliasesHasItsShortestTtl() {
        dns.ttl(60);
        dns.alias("db.test", "cluster.test");
        dns.ttl(2);
        dns.alias("cluster.test", "instance.test");
        dns.ttl(30);
        dns.point("instance.test", "::1", "127.0.0.10", "127.0.0.9");

        assertThat(lookUp("db.test", NO_SEARCH)).hasToString("127.0.0.9, 127.0.0.10, ::1 (TTL 2 s)");
    }

    @ParameterizedTest
    @CsvSource({
        "SERVFAIL, answered ServFail",
        "NXDOMAIN, unknown or has no address",
        "EMPTY, unknown or has no address",
        "SILENCE, did not answer in time"
    })
    void aFailureIsNamed(Fault fault, String cause) {
        dns.point("db.test", "127.0.0.2");
        dns.fail(fault);

        assertThat(lookUp("db.test", KUBERNETES))
                .isInstanceOf(Lookup.Failed.class)
                .asString()
                .contains(cause);
        assertThat(dns.questions()).hasSizeLessThanOrEqualTo(12);
    }

    @Test
    void halfAnAnswerDoesNotPassForAMove() {
        InetAddress inUse = NetUtil.createInetAddressFromIpAddressString("127.0.0.2");
        try (NameResolver resolver = resolver("db.test", NO_SEARCH)) {
            dns.point("db.test", "127.0.0.2", "::1");
            dns.fail(Fault.SERVFAIL_FOR_A);
            assertThat(resolver.lookUp(inUse).join()).isInstanceOf(Lookup.Failed.class);

            dns.point("db.test", "::1");
            dns.fail(Fault.NONE);
            assertThat(resolver.lookUp(inUse).join()).hasToString("::1 (TTL 1 s)");
        }
    }

    @Test
    void searchesDomainsAsTheSystemDoes() {
        dns.point("db.east.svc.test", "127.0.0.2");
        dns.point("db.east", "127.0.0.3");
        dns.point("db.elsewhere.test", "127.0.0.4");

        assertThat(lookUp("db.east.", KUBERNETES)).asString().startsWith("127.0.0.3");
        assertThat(dns.questions()).containsExactlyInAnyOrder("A db.east", "AAAA db.east");
        assertThat(lookUp("db.east", KUBERNETES)).asString().startsWith("127.0.0.2");
        assertThat(lookUp("db.east", new Search(KUBERNETES.domains(), 1)))
                .asString()
                .startsWith("127.0.0.3");
        assertThat(lookUp("db.elsewhere.test", KUBERNETES)).asString().startsWith("127.0.0.4");
    }

    @Test
    void theHostsFileComesFirstAndIsFollowed() throws IOException {
        dns.point("db.test", "127.0.0.4");
        Path hosts = Files.writeString(directory.resolve("hosts"), "# ours\n127.0.0.2 other DB.test\n");
        try (NameResolver resolver = resolver("Db.Test", KUBERNETES)) {
            assertThat(resolver.lookUp(null).join()).asString().startsWith("127.0.0.2 (");
            Files.writeString(hosts, "127.0.0.3 db.test\n");
            assertThat(resolver.lookUp(null).join()).asString().startsWith("127.0.0.3 (");
            assertThat(dns.questions()).isEmpty();
            Files.delete(hosts);
            assertThat(resolver.lookUp(null).join()).asString().startsWith("127.0.0.4 (");
        }
    }

    @Test
    void asksTheNextServerWhenOneIsSilentAndGivesUpInTheEnd() {
        dns.point("db.test", "127.0.0.2");
        try (var silent = new DnsServer()) {
            silent.fail(Fault.SILENCE);
            var two = new DnsSettings(List.of(silent.address(), dns.address()));
            var many = new DnsSettings(
                    IntStream.range(0, 8).mapToObj(i -> silent.address()).toList());
            try (var second = new NameResolver("db.test", two, directory.resolve("hosts"), NO_SEARCH);
                    var none = new NameResolver("db.test", many, directory.resolve("hosts"), NO_SEARCH)) {
                var givenUp = none.lookUp(null);
                assertThat(second.lookUp(null).join()).asString().startsWith("127.0.0.2");
                assertThat(givenUp.join()).isEqualTo(new Lookup.Failed("no name server answered within 5 s"));
                int asked = silent.questions().size();
                // Two questions may have been on their way.
                Awaitility.await()
                        .during(Duration.ofMillis(2200))
                        .until(() -> silent.questions().size() <= asked + 2);
            }
        }
    }

    private Lookup lookUp(String name, Search search) {
        try (NameResolver resolver = resolver(name, search)) {
            return resolver.lookUp(null).join();
        }
    }

    private NameResolver resolver(String name, Search search) {
        return new NameResolver(name, new DnsSettings(List.of(dns.address())), directory.resolve("hosts"), search);
    }
}
