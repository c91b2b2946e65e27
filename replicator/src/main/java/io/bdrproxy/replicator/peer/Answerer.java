package io.bdrproxy.replicator.peer;

import io.bdrproxy.cluster.link.Holding;
import io.bdrproxy.cluster.link.LinkRow;
import io.bdrproxy.cluster.link.LinkState;
import io.bdrproxy.cluster.link.Questions;
import io.bdrproxy.cluster.link.Questions.Question;
import io.bdrproxy.cluster.service.BackendSettings;
import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.cluster.service.ServiceLogin;
import io.bdrproxy.cluster.topology.Topology;
import io.bdrproxy.replicator.Failures;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.link.Link;
import io.bdrproxy.replicator.link.LinkStatus;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers the site's {@link Questions} about the sources of the links that this process is working. */
public final class Answerer {
    private static final Logger LOG = LoggerFactory.getLogger(Answerer.class);

    private final String site;
    private final DataSource service;
    private final BackendSettings backend;
    private final Topology topology;
    private final Path scratch;
    private final List<Peer> peers;
    private final List<Link> links;

    /** The sources that are being asked: a silent one holds one thread, and delays no other. */
    private final Set<String> busy = ConcurrentHashMap.newKeySet();

    public Answerer(
            String site,
            DataSource service,
            BackendSettings backend,
            Topology topology,
            Path scratch,
            List<Peer> peers,
            List<Link> links) {
        this.site = site;
        this.service = service;
        this.backend = backend;
        this.topology = topology;
        this.scratch = scratch;
        this.peers = peers;
        this.links = links;
    }

    /** Starts on the open questions without waiting for the answers, and says whether there are any. */
    public boolean look(Connection connection) throws SQLException {
        Set<String> worked = links.stream()
                .map(Link::status)
                .filter(LinkStatus::working)
                .map(LinkStatus::source)
                .collect(Collectors.toSet());
        List<Question> open = worked.isEmpty() ? List.of() : Questions.open(connection, site);
        for (Peer peer : peers) {
            List<Question> its = open.stream()
                    .filter(question -> question.source().equals(peer.name()))
                    .toList();
            if (!its.isEmpty() && worked.contains(peer.name()) && busy.add(peer.name())) {
                Thread.ofPlatform().name("ask-" + peer.name()).daemon().start(() -> answer(peer, its));
            }
        }
        return !open.isEmpty();
    }

    private void answer(Peer peer, List<Question> questions) {
        try {
            for (Question question : questions) {
                Holding holding = holding(peer, question.subject());
                try (Connection connection = service.getConnection()) {
                    Questions.answer(connection, site, question, holding);
                }
            }
        } catch (SQLException failure) {
            LOG.warn("An answer about {} could not be recorded: {}", peer.name(), Queries.describe(failure));
        } finally {
            busy.remove(peer.name());
        }
    }

    private Holding holding(Peer peer, String subject) {
        try {
            Optional<LinkRow> link = peer.linkFrom(subject);
            if (link.isEmpty()) {
                return new Holding.NoLink();
            }
            return Holding.Linked.of(
                    link.get(), subject.equals(site) && !link.get().removed() ? lack(link.get()) : "");
        } catch (SQLException failure) {
            return new Holding.Unknown(Failures.describe(failure).replaceFirst("\\.$", ""));
        }
    }

    private String lack(LinkRow link) throws SQLException {
        if (!link.positioned()) {
            return "has a link from " + site + " with no position";
        }
        InetSocketAddress server = topology.current().server();
        if (server == null) {
            throw new SQLException(topology.current().reason());
        }
        try {
            return Unsent.first(link, new ServiceLogin(backend, server), scratch)
                    .map(gtid -> "lacks the writes from " + gtid + " on, and its link from " + site + " last reported "
                            + (link.paused() ? LinkState.PAUSED : link.state()).label()
                            + ". See ADMIN SHOW BDR LINKS there")
                    .orElse("");
        } catch (Stop unreadable) {
            return "may lack writes: " + unreadable.getMessage();
        }
    }
}
