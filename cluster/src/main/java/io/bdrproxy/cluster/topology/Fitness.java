package io.bdrproxy.cluster.topology;

import io.bdrproxy.cluster.topology.Finding.Answered;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How well a server suits a site, best first. */
enum Fitness {
    MASTER,
    REPLICA,
    WRITABLE_STRANGER,
    READ_ONLY_STRANGER,
    REFUSES,
    SILENT;

    record Choice(InetAddress server, Finding finding, Fitness fitness) {}

    /** @param old the last answer of the server in use. If that lacks the site too, the two need only agree */
    static Fitness of(Finding finding, String site, @Nullable Answered old) {
        return switch (finding) {
            case Finding.Silent silent -> SILENT;
            case Finding.Refused refused -> REFUSES;
            case Answered answered -> {
                Set<String> sites = answered.sites();
                if (sites.contains(site) || (old != null && sites.equals(old.sites()))) {
                    yield answered.writable() ? MASTER : REPLICA;
                }
                yield answered.writable() ? WRITABLE_STRANGER : READ_ONLY_STRANGER;
            }
        };
    }

    /**
     * The first of the best. It is empty while one that has not been heard from could be that, so that the choice never
     * depends on which replied sooner.
     */
    static Optional<Choice> choose(
            List<InetAddress> servers, Map<InetAddress, Finding> findings, String site, @Nullable Answered old) {
        Choice best = null;
        for (InetAddress server : servers) {
            Finding finding = findings.get(server);
            if (finding == null) {
                return Optional.empty();
            }
            Fitness fitness = of(finding, site, old);
            if (best == null || fitness.compareTo(best.fitness()) < 0) {
                best = new Choice(server, finding, fitness);
            }
            if (fitness == MASTER) {
                break;
            }
        }
        return Optional.ofNullable(best);
    }
}
