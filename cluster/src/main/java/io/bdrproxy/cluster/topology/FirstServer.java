package io.bdrproxy.cluster.topology;

import io.bdrproxy.cluster.dns.Lookup;
import io.bdrproxy.cluster.service.BackendSettings;
import io.bdrproxy.cluster.service.ServiceLogin;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Chooses once among a name's addresses, for a command that does not follow it. */
public final class FirstServer {
    private FirstServer() {}

    /** The one that a starting proxy would take, or the first if none answers. It blocks. */
    public static InetSocketAddress among(Lookup.Found found, BackendSettings backend, String site) {
        int port = backend.address().port();
        List<InetAddress> named = Follower.few(found.addresses());
        return new InetSocketAddress(
                Fitness.choose(named, inspect(named, backend, site), site, null)
                        .orElseThrow()
                        .server(),
                port);
    }

    /** Looks at them side by side, once. */
    static Map<InetAddress, Finding> inspect(List<InetAddress> servers, BackendSettings backend, String site) {
        Map<InetAddress, CompletableFuture<Finding>> looks = new HashMap<>();
        for (InetAddress server : servers) {
            var login = new ServiceLogin(
                    backend, new InetSocketAddress(server, backend.address().port()), Inspector.TIMEOUT);
            looks.put(
                    server,
                    CompletableFuture.supplyAsync(
                            () -> {
                                try (var inspector = new Inspector(login, site, () -> 0)) {
                                    return inspector.inspect(0);
                                }
                            },
                            Thread::startVirtualThread));
        }
        Map<InetAddress, Finding> findings = new HashMap<>();
        looks.forEach((server, look) -> findings.put(server, look.join()));
        return findings;
    }
}
