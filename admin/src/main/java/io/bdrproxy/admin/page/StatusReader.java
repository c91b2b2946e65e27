package io.bdrproxy.admin.page;

import io.bdrproxy.admin.page.Cached.Reading;
import io.bdrproxy.admin.page.Status.Place;
import io.bdrproxy.cluster.consul.Cluster;
import io.bdrproxy.cluster.consul.SiteView;
import io.bdrproxy.cluster.link.LinkReport;
import io.bdrproxy.cluster.site.SiteException;
import io.bdrproxy.proxy.stats.ProxyStats;
import io.bdrproxy.replicator.link.LinkStatus;
import io.bdrproxy.replicator.peer.Peer;
import java.sql.SQLException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Puts a {@link Status} together from this process, its site's database and the sources of its links. */
final class StatusReader {
    private static final Duration OWN_INTERVAL = Duration.ofSeconds(2);

    /** Each of these reads is a new connection to another site. */
    private static final Duration PEER_INTERVAL = Duration.ofSeconds(5);

    private final StatusSources sources;
    private final String site;
    private final InstantSource clock;
    private final LagHistory history;
    private final Cached<Records> records;
    private final @Nullable Cached<SiteView> election;
    private final Map<String, Cached<Peer.Standing>> peers = new TreeMap<>();

    StatusReader(StatusSources sources, LagHistory history, InstantSource clock) {
        this.sources = sources;
        this.site = sources.site().name();
        this.clock = clock;
        this.history = history;
        this.records = new Cached<>(this::readRecords, OWN_INTERVAL, clock);
        Cluster cluster = sources.cluster();
        this.election = cluster == null ? null : new Cached<>(() -> cluster.view(site), OWN_INTERVAL, clock);
        sources.peers().forEach(peer -> peers.put(peer.name(), new Cached<>(peer::standing, PEER_INTERVAL, clock)));
    }

    private Records readRecords() throws SQLException, SiteException {
        Records read = Records.read(sources.site(), sources.service());
        for (LinkReport link : read.links()) {
            // This process's own links are sampled whether or not anyone looks.
            if (!peers.containsKey(link.source())) {
                history.add(
                        link.source(),
                        new LagHistory.Sample(
                                clock.instant(), Flow.of(link, site).lag()));
            }
        }
        return read;
    }

    Status read() {
        records.refresh();
        if (election != null) {
            election.refresh();
        }
        peers.values().forEach(Cached::refresh);
        Reading<Records> reading = records.get();
        Records own = reading.value();

        List<Flow> flows = new ArrayList<>(inbound(own));
        Map<String, Place> others = new TreeMap<>();
        for (LinkReport link : own == null ? List.<LinkReport>of() : own.links()) {
            others.put(
                    link.source(),
                    new Place(link.source(), link.position().isEmpty() ? null : link.sourceRole(), false, ""));
        }
        for (String source : flows.stream().map(Flow::source).toList()) {
            Place known = others.getOrDefault(source, new Place(source, null, false, ""));
            Cached<Peer.Standing> peer = peers.get(source);
            others.put(source, peer == null ? known : ask(peer.get(), known, flows));
        }
        flows.forEach(flow -> others.putIfAbsent(flow.source(), new Place(flow.source(), null, false, "")));
        others.remove(site);

        List<Place> sites = new ArrayList<>(others.values());
        sites.addFirst(new Place(site, own == null ? null : own.role(), true, ""));
        ProxyStats proxy = sources.proxy();
        return new Status(
                clock.instant(),
                sources.health().get(),
                sources.drained().getAsBoolean(),
                sources.backend().get(),
                election == null ? null : viewOf(election.get()),
                proxy == null ? OptionalLong.empty() : OptionalLong.of(proxy.openSessions()),
                own,
                reading.problem(),
                sites,
                flows);
    }

    private static SiteView viewOf(Reading<SiteView> reading) {
        return Objects.requireNonNullElse(
                reading.value(), new SiteView(List.of(), "", "Consul was asked, and " + reading.problem() + "."));
    }

    private static Place ask(Reading<Peer.Standing> reading, Place known, List<Flow> flows) {
        Peer.Standing standing = reading.value();
        if (standing == null) {
            return new Place(known.name(), known.role(), false, reading.problem());
        }
        standing.links().forEach(link -> flows.add(Flow.of(link, known.name())));
        return new Place(known.name(), standing.role(), true, "");
    }

    /** A link's row has its lag at the last commit; the copy that is working knows it now. */
    private List<Flow> inbound(@Nullable Records own) {
        List<LinkStatus> local = sources.links().stream().map(Supplier::get).toList();
        if (own == null) {
            return local.stream().map(link -> Flow.of(link, site)).toList();
        }
        return own.links().stream()
                .map(link -> Flow.of(link, site))
                .map(flow -> local.stream()
                        .filter(link -> link.working() && link.source().equals(flow.source()))
                        .findFirst()
                        .map(link -> flow.lagging(link.lagSeconds()))
                        .orElse(flow))
                .toList();
    }
}
