package io.bdrproxy.replicator.preflight;

import static java.util.stream.Collectors.joining;

import io.bdrproxy.cluster.link.LinkRow;
import io.bdrproxy.cluster.server.Account;
import io.bdrproxy.cluster.server.Remedy;
import io.bdrproxy.cluster.server.Server;
import io.bdrproxy.cluster.site.SiteSchema;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The ids that a server hands out: the offset, and every increment after it. */
record AutoIncrement(int increment, int offset) {
    private static final String INCREMENT = "auto_increment_increment";
    private static final String OFFSET = "auto_increment_offset";

    /** A server ignores an offset above its increment, and then promises nothing. */
    boolean canMeet(AutoIncrement other) {
        int step = BigInteger.valueOf(increment)
                .gcd(BigInteger.valueOf(other.increment))
                .intValue();
        return offset > increment || other.offset > other.increment || (offset - other.offset) % step == 0;
    }

    /** One finding for each end that must change. Offsets go by the sites' names, so that every link gives one plan. */
    static List<Finding> collisions(End target, End source, Set<String> others, int count) throws SQLException {
        AutoIncrement ours = of(target.server());
        AutoIncrement theirs = of(source.server());
        if (!ours.canMeet(theirs)) {
            return List.of();
        }
        Set<String> names = new TreeSet<>(others);
        names.addAll(sites(target));
        names.addAll(sites(source));
        List<String> sites = List.copyOf(names);
        int increment = Math.max(Math.max(count, sites.size()), Math.max(ours.increment, theirs.increment));
        String problem = target.site() + " (" + ours + ") and " + source.site() + " (" + theirs + ") can hand out the"
                + " same AUTO_INCREMENT id, so one customer's row could meet another's. Give every site the increment "
                + increment + " and an offset of its own ("
                + sites.stream()
                        .map(site -> site + " " + (sites.indexOf(site) + 1))
                        .collect(joining(", "))
                + "), on its replicas too, then have the applications reconnect.";
        List<Finding> findings = new ArrayList<>();
        for (End end : List.of(target, source)) {
            int offset = sites.indexOf(end.site()) + 1;
            if (!of(end.server()).equals(new AutoIncrement(increment, offset))) {
                findings.add(Finding.of(
                        (findings.isEmpty() ? problem + " This is for " : "AUTO_INCREMENT must also change at ")
                                + end.site() + ".",
                        Remedy.set(
                                end.server(),
                                Map.of(INCREMENT, String.valueOf(increment), OFFSET, String.valueOf(offset)))));
            }
        }
        return findings;
    }

    private static AutoIncrement of(Server server) {
        return new AutoIncrement(
                Integer.parseInt(server.variable(INCREMENT)), Integer.parseInt(server.variable(OFFSET)));
    }

    /** The site itself, and those from which it has a link. */
    private static List<String> sites(End end) throws SQLException {
        List<String> sites = new ArrayList<>(List.of(end.site()));
        if (Account.of(end.server()).has("SELECT", SiteSchema.NAME)) {
            LinkRow.all(end.server().connection(), end.site()).stream()
                    .filter(link -> !link.removed())
                    .forEach(link -> sites.add(link.source()));
        }
        return sites;
    }

    @Override
    public String toString() {
        return "increment " + increment + ", offset " + offset;
    }
}
