package io.bdrproxy.cluster.agent;

import static java.util.Objects.requireNonNull;

import io.bdrproxy.cluster.consul.Cluster;
import io.bdrproxy.cluster.consul.Document;
import io.bdrproxy.cluster.consul.Lease;
import io.bdrproxy.cluster.consul.SiteRecords;
import io.bdrproxy.cluster.consul.SiteWatch;
import io.bdrproxy.cluster.dns.DnsSettings;
import io.bdrproxy.cluster.election.Decision;
import io.bdrproxy.cluster.election.Election;
import io.bdrproxy.cluster.election.Mandate;
import io.bdrproxy.cluster.election.Observation;
import io.bdrproxy.cluster.election.Observation.Contact;
import io.bdrproxy.cluster.election.Observation.Lock;
import io.bdrproxy.cluster.election.Recollection;
import io.bdrproxy.cluster.election.Report;
import io.bdrproxy.cluster.election.Roster;
import io.bdrproxy.cluster.election.Sight;
import io.bdrproxy.cluster.replication.Probe;
import io.bdrproxy.cluster.replication.Steering;
import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.service.BackendSettings;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks after one database server, on one thread. */
public final class Agent implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Agent.class);
    private static final Duration CALM = Duration.ofMillis(250);
    private static final Duration CALM_PEERS = Duration.ofMillis(500);
    /** While clients wait for a master. */
    private static final Duration HURRIED = Duration.ofMillis(20);

    private static final Duration LONGEST_HURRY = Duration.ofSeconds(3);
    private static final Duration LONGEST_FAREWELL = Duration.ofSeconds(4);

    private final String site;
    private final AgentSettings settings;
    private final BackendSettings account;
    private final DnsSettings dns;
    private final Cluster cluster;
    private final Thread thread = Thread.ofPlatform().name("agent").daemon().unstarted(this::run);
    private final SiteWatch watch;
    private final Lease lease;
    private final Peers peers;
    private final Clerk clerk;
    private final Journal journal;
    private final Recollection past = new Recollection();
    private @Nullable Ward ward;
    private Mandate known = Mandate.NONE;
    private long hurriedAt = System.nanoTime();
    private volatile boolean stopping;
    private volatile boolean closed;

    public Agent(String site, AgentSettings settings, BackendSettings account, DnsSettings dns, Cluster cluster) {
        this.site = site;
        this.settings = settings;
        this.account = account;
        this.dns = dns;
        this.cluster = cluster;
        this.watch = new SiteWatch(cluster.consul(), site, true, this::wake);
        this.lease = new Lease(cluster.consul(), "bdr-proxy agent of " + site + "/" + settings.server(), this::wake);
        this.peers = new Peers(account, dns);
        this.clerk = new Clerk(cluster.consul(), site, settings.server());
        this.journal = new Journal(settings.server());
    }

    public void start() {
        cluster.subscribe(this::wake);
        watch.start();
        lease.start();
        thread.start();
    }

    /** It never waits. */
    public AgentStatus status() {
        return journal.status();
    }

    private void wake() {
        LockSupport.unpark(thread);
    }

    private void run() {
        while (!closed) {
            try {
                if (step()) {
                    continue;
                }
            } catch (IOException | SQLException failure) {
                journal.failed(failure);
            } catch (RuntimeException fault) {
                LOG.error("The agent of {} failed", settings.server(), fault);
            }
            LockSupport.parkNanos((isHurried() ? HURRIED : CALM).toNanos());
        }
        peers.close();
        if (ward != null) {
            ward.close();
        }
    }

    private boolean isHurried() {
        return System.nanoTime() - hurriedAt < LONGEST_HURRY.toNanos();
    }

    /** Returns whether to look again at once. */
    private boolean step() throws IOException, SQLException {
        Document document = cluster.document();
        SiteRecords records = watch.records();
        Ward own = ward(document, records);
        if (own == null) {
            journal.say(document.content() == null ? document.problem() : "the document has no such server at " + site);
            closed |= stopping;
            return false;
        }
        if (records != null && !clerk.hasReadBack(records) && !lease.term().hasRunOut(System.nanoTime())) {
            // The look keeps the connection open.
            own.look(false);
            watch.hurry();
            return false;
        }
        Observation seen = observe(own, document, records);
        if (own.isContested()) {
            journal.say("another agent looks after this server");
            closed |= stopping;
            return false;
        }
        past.note(seen);
        Election election = Election.of(seen, past);
        journal.saw(election.report(), requireNonNull(seen.sights().get(seen.self())));
        String session = lease.term().id();
        boolean acts = journal.admits(election.decision(), seen.now());
        if (acts) {
            acts = act(election, own, document, records, session);
        }
        if (acts) {
            return true;
        }
        if (records != null && seen.contact() != Contact.LOST && !session.isEmpty()) {
            publish(election.report(), own, document, records, session);
        }
        // A master that has made way stays to attach its server to the next, whose commits would otherwise wait.
        closed |=
                stopping && seen.lock() != Lock.OURS && (known.successor().isEmpty() || seen.contact() == Contact.LOST);
        return false;
    }

    private @Nullable Ward ward(Document document, @Nullable SiteRecords records) {
        Mandate.Master master = records == null ? null : records.mandate().master();
        Address address = document.site(site)
                .find(settings.server())
                .map(Roster.Member::address)
                .orElse(master != null && master.name().equals(settings.server()) ? master.address() : null);
        if (address != null && (ward == null || !ward.address().equals(address))) {
            if (ward != null) {
                ward.close();
            }
            ward = new Ward(new Probe(account, address, dns));
        }
        return ward;
    }

    private Observation observe(Ward own, Document document, @Nullable SiteRecords records) {
        Mandate mandate = records == null ? Mandate.NONE : records.mandate();
        if (mandate.term() != known.term() || mandate.phase() != known.phase() || stopping) {
            hurriedAt = System.nanoTime();
        }
        known = mandate;
        Roster roster = document.site(site);
        Map<String, Sight> sights = peers.watch(settings.server(), roster, mandate, isHurried() ? HURRIED : CALM_PEERS);
        Mandate.Master master = mandate.master();
        Sight masters = master == null ? null : sights.get(master.name());
        boolean troubled = masters != null && !(masters instanceof Sight.Seen seen && seen.writable());
        // News is due, and the read may be waiting at an address that has died.
        if (records != null && (troubled || !records.active())) {
            watch.hurry();
        }
        sights.put(settings.server(), own.look(mandate.phase() == Mandate.Phase.LEAVING));
        Lease.Term term = lease.term();
        long now = System.nanoTime();
        String holder = records == null ? "" : records.holder();
        boolean current = records != null
                && !term.id().isEmpty()
                && clerk.registrar(records).equals(term.id())
                && document.content() != null;
        return new Observation(
                now,
                settings.server(),
                own.address(),
                settings.automatic(),
                stopping,
                cluster.consul().settings().lease(),
                term.hasRunOut(now)
                        ? Contact.LOST
                        : current && watch.problem().isEmpty() ? Contact.CURRENT : Contact.PENDING,
                roster,
                records == null ? null : mandate,
                holder.isEmpty() ? Lock.FREE : holder.equals(term.id()) ? Lock.OURS : Lock.ANOTHERS,
                records == null ? Map.of() : records.reports(),
                sights);
    }

    private void publish(Report report, Ward own, Document document, SiteRecords records, String session)
            throws IOException {
        String registrar = clerk.registrar(records);
        if (!registrar.isEmpty() && !registrar.equals(session)) {
            if (own.isOurs()) {
                lease.inherit(registrar);
            }
        } else if (!report.equals(records.reports().get(settings.server()))) {
            clerk.report(report, records, session);
        } else if (records.holder().equals(session)) {
            clerk.file(document);
        }
    }

    /** Returns false if Consul has changed since it was read. */
    private boolean act(Election election, Ward own, Document document, @Nullable SiteRecords records, String session)
            throws IOException, SQLException {
        switch (election.decision().action()) {
            case Decision.Stay stay -> {}
            case Decision.Fence(String server)
            when server.equals(settings.server()) -> own.steering().fence(known.phase() == Mandate.Phase.LEAVING);
            case Decision.Fence(String server) -> peers.fence(server, journal::failed);
            case Decision.Follow follow ->
                own.steering().follow(follow.source(), follow.anew(), follow.acknowledging());
            case Decision.Withdraw withdraw -> own.steering().withdraw();
            case Decision.Protect protect -> own.steering().protect();
            case Decision.Flag flag -> clerk.flag(document, session);
            case Decision.Promote promote -> {
                Steering server = own.steering();
                server.detach();
                if (promote.mandate().alone()) {
                    server.goAlone();
                } else {
                    server.protect();
                }
                if (!clerk.write(promote, election.report(), requireNonNull(records), session)) {
                    return false;
                }
                server.open();
            }
            case Decision.Write write -> {
                if (!clerk.write(write, election.report(), requireNonNull(records), session)) {
                    return false;
                }
                if (write instanceof Decision.GoAlone) {
                    own.steering().goAlone();
                }
            }
        }
        return true;
    }

    /** A master first makes way, so that no election has to wait for its session to end. */
    @Override
    public void close() {
        stopping = true;
        wake();
        try {
            if (thread.isAlive() && !thread.join(LONGEST_FAREWELL)) {
                closed = true;
                wake();
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
        watch.close();
        lease.end();
    }
}
