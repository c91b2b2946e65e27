package io.bdrproxy.cluster.topology;

import io.bdrproxy.cluster.dns.Answers;
import io.bdrproxy.cluster.dns.Answers.Standing;
import io.bdrproxy.cluster.dns.DnsSettings;
import io.bdrproxy.cluster.dns.Lookup;
import io.bdrproxy.cluster.dns.NameResolver;
import io.bdrproxy.cluster.service.BackendSettings;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The servers behind the address of another site. Nothing is looked up or dialled while the reader does not ask. */
final class NamedServers implements SourceServers {
    /** What a name stood for at one time. Servers are looked at only if there is a choice. */
    private record Survey(Lookup lookup, Map<InetAddress, Integer> ranks) {}

    private final BackendSettings settings;
    private final String site;
    private final boolean replicaWanted;
    private final @Nullable NameResolver resolver;

    private Poll<Survey> surveys = new Poll<>(() -> {});
    private Answers answers = Answers.NONE;
    private List<InetAddress> named = List.of();
    private @Nullable InetAddress chosen;
    private boolean failed;
    private long gap = Pace.TTL_FLOOR;
    private final long origin = System.nanoTime();

    NamedServers(BackendSettings settings, DnsSettings dns, String site, boolean replicaWanted) {
        this.settings = settings;
        this.site = site;
        this.replicaWanted = replicaWanted;
        this.resolver = settings.address().literal().isPresent()
                ? null
                : new NameResolver(settings.address().host(), dns);
    }

    /** If the lookup fails, the last answer stands. */
    @Override
    public InetSocketAddress choose() throws SQLException {
        if (resolver == null) {
            return settings.address().literal().orElseThrow();
        }
        surveys = new Poll<>(() -> {});
        answers = Answers.NONE;
        Lookup lookup = resolver.lookUp(chosen).join();
        if (lookup instanceof Lookup.Found found) {
            named = Follower.few(found.addresses());
        } else if (named.isEmpty() && lookup instanceof Lookup.Failed(String cause)) {
            throw new SQLException(settings.address().host() + " cannot be looked up: " + cause);
        }
        // Among equals, each failure gives the next its turn: one replica may lag while another does not.
        List<InetAddress> inTurn = new ArrayList<>(named);
        int last = chosen == null ? -1 : named.indexOf(chosen);
        Collections.rotate(inTurn, last < 0 ? 0 : -(failed ? last + 1 : last));
        Map<InetAddress, Integer> ranks = rank(named);
        InetAddress best = Collections.min(inTurn, Comparator.comparing(server -> ranks.getOrDefault(server, 0)));
        chosen = best;
        failed = false;
        return new InetSocketAddress(best, settings.address().port());
    }

    @Override
    public void failed() {
        failed = true;
    }

    /** Whether the name has left the one last chosen, or has one that suits better. */
    @Override
    public boolean hasMoved() {
        InetAddress server = chosen;
        if (resolver == null || server == null) {
            return false;
        }
        boolean outranked = false;
        Survey survey = surveys.take();
        if (survey != null && survey.lookup() instanceof Lookup.Found found) {
            answers = answers.after(found, surveys.askedAt());
            named = Follower.few(found.addresses());
            gap = found.addresses().contains(server)
                    ? Math.clamp(found.ttl().toNanos(), Pace.TTL_FLOOR, Pace.TTL_CEILING)
                    : Pace.HURRIED_LOOKUP;
            int own = survey.ranks().getOrDefault(server, 0);
            outranked = survey.ranks().values().stream().anyMatch(other -> other < own);
        }
        NameResolver names = resolver;
        surveys.askEvery(
                gap,
                System.nanoTime() - origin,
                () -> names.lookUp(server).thenApplyAsync(this::survey, Thread::startVirtualThread));
        return outranked || answers.standing(server) == Standing.LEFT;
    }

    private Survey survey(Lookup lookup) {
        return new Survey(
                lookup, lookup instanceof Lookup.Found found ? rank(Follower.few(found.addresses())) : Map.of());
    }

    /** The lowest is the best. */
    private Map<InetAddress, Integer> rank(List<InetAddress> servers) {
        Map<InetAddress, Integer> ranks = new HashMap<>();
        if (servers.size() > 1) {
            FirstServer.inspect(servers, settings, site).forEach((server, finding) -> {
                Fitness fitness = Fitness.of(finding, site, null);
                ranks.put(
                        server,
                        replicaWanted && fitness == Fitness.REPLICA
                                ? -1
                                : List.of(Fitness.values()).indexOf(fitness));
            });
        }
        return ranks;
    }

    @Override
    public void close() {
        if (resolver != null) {
            resolver.close();
        }
    }
}
