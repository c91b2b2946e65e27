package io.bdrproxy.cluster.topology;

import io.bdrproxy.cluster.dns.Lookup;
import io.bdrproxy.cluster.service.BackendSettings;
import io.bdrproxy.cluster.service.ServiceLogin;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Chooses once among a name's addresses, for a command that does not follow it. */
public final class FirstServer {
    private FirstServer() {}

    /** The one that a starting proxy would take, or the first if none answers. It blocks. */
    public static InetSocketAddress among(Lookup.Found found, BackendSettings backend, String site) {
        int port = backend.address().port();
        List<InetAddress> named = Follower.few(found.addresses());
        Map<InetAddress, Finding> findings = new HashMap<>();
        for (InetAddress server : named) {
            var login = new ServiceLogin(backend, new InetSocketAddress(server, port), Inspector.TIMEOUT);
            try (var inspector = new Inspector(login, site, () -> 0)) {
                findings.put(server, inspector.inspect(0));
            }
        }
        return new InetSocketAddress(
                Fitness.choose(named, findings, site, null).orElseThrow().server(), port);
    }
}
