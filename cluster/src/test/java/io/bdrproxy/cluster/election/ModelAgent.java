package io.bdrproxy.cluster.election;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One agent's process. Its sights are stale, and it acts one statement at a time, so that anything can come between. */
final class ModelAgent {
    private static final Duration LEASE = ModelConsul.TTL.multipliedBy(2).dividedBy(3);
    private static final long CALM = Duration.ofMillis(250).toNanos();
    private static final long TIMEOUT = Duration.ofSeconds(2).toNanos();
    /** How long a server keeps an idle connection, and an order for a peer holds. */
    private static final long IDLE = Duration.ofSeconds(3).toNanos();

    private record Look(Sight sight, long endsAt) {}

    boolean paused;
    boolean stopping;
    boolean ended;
    boolean staleWatch;
    String said = "";

    private final ModelSite site;
    private final ModelConsul consul;
    private final ModelServer server;
    private final Recollection past = new Recollection();
    private final Map<String, Sight> sights = new HashMap<>();
    private final Map<String, Look> looks = new HashMap<>();
    private final Deque<BooleanSupplier> statements = new ArrayDeque<>();
    private ModelConsul.@Nullable Records records;
    private Roster roster = Roster.EMPTY;
    private Mandate known = Mandate.NONE;
    private Decision.Action lastAction = new Decision.Stay();
    private int session;
    private long leaseEnds;
    private long renewAt;
    private long stepAt;
    private long hurriedAt;
    private long actedAt;
    private long usedAt;
    private int starts;
    private long supersededMandate = -1;
    private long supersededReport = -1;

    ModelAgent(ModelSite site, ModelServer server) {
        this.site = site;
        this.consul = site.consul;
        this.server = server;
        this.leaseEnds = site.now + LEASE.toNanos();
    }

    boolean reachesConsul() {
        return consul.up && site.linked(server.name, ModelSite.CONSUL);
    }

    boolean isSound() {
        return !paused && !ended && !staleWatch && reachesConsul();
    }

    void tick() {
        if (paused || ended) {
            return;
        }
        if (reachesConsul()) {
            if (site.now >= renewAt) {
                renew(session);
            }
            if (!staleWatch && site.random.nextInt(4) > 0) {
                boolean news = records == null
                        || records.mandate().index() != consul.records.mandate().index();
                stepAt = news ? site.now : stepAt;
                records = consul.records;
                roster = consul.roster;
            }
        }
        site.servers.values().stream().filter(peer -> !peer.equals(server)).forEach(this::watch);
        if (statements.isEmpty() && site.now >= stepAt && records != null) {
            step(records);
        }
        while (!statements.isEmpty() && site.random.nextInt(5) > 0) {
            if (site.glitches() || !statements.removeFirst().getAsBoolean()) {
                statements.clear();
            }
        }
    }

    private void renew(int id) {
        session = consul.renew(id, site.now);
        leaseEnds = site.now + LEASE.toNanos();
        renewAt = site.now + ModelConsul.TTL.toNanos() / 10;
    }

    private boolean isHurried() {
        return site.now - hurriedAt < IDLE;
    }

    private void watch(ModelServer peer) {
        Look last = looks.get(peer.name);
        if (last != null && site.now >= last.endsAt()) {
            sights.put(peer.name, last.sight());
        }
        if (last == null
                || site.now >= Math.max(last.endsAt(), last.sight().askedAt() + (isHurried() ? 0 : 2 * CALM))) {
            looks.put(peer.name, look(peer));
        }
    }

    private Look look(ModelServer target) {
        if (target.frozen || !site.linked(server.name, target.name)) {
            return new Look(new Sight.Unseen(site.now, "timed out", false), site.now + TIMEOUT);
        }
        return new Look(
                target.up ? target.look(site.now) : new Sight.Unseen(site.now, "refused", true),
                site.now + site.random.nextLong(2 * ModelSite.TICK));
    }

    private void step(ModelConsul.Records read) {
        Mandate mandate = read.mandate().value();
        if (mandate.term() != known.term() || mandate.phase() != known.phase() || stopping) {
            hurriedAt = site.now;
        }
        known = mandate;
        Observation seen = observe(read);
        past.note(seen);
        Election election = Election.of(seen, past);
        Decision.Action action = election.decision().action();
        if (!said.equals(election.decision().reason()) || !(action instanceof Decision.Stay)) {
            said = election.decision().reason();
            site.log(server.name + ": " + action + " " + said);
        }
        if (!(action instanceof Decision.Stay) && (!action.equals(lastAction) || site.now - actedAt > CALM)) {
            lastAction = action;
            actedAt = site.now;
            act(election, read);
            return;
        }
        stepAt = site.now + (server.frozen ? TIMEOUT : isHurried() ? 0 : CALM);
        if (seen.contact() != Observation.Contact.LOST) {
            publish(election.report(), read);
        }
        if (stopping
                && seen.lock() != Observation.Lock.OURS
                && mandate.successor().isEmpty()) {
            end();
        }
    }

    void end() {
        if (!ended && !paused && reachesConsul()) {
            consul.destroy(session);
        }
        ended = true;
    }

    private Observation observe(ModelConsul.Records read) {
        sights.put(server.name, look(server).sight());
        usedAt = site.now;
        starts = server.starts;
        int holder = read.mandate().session();
        boolean current = read.registrar(server.name) == session
                && read.mandate().index() != supersededMandate
                && read.reportIndex(server.name) != supersededReport;
        return new Observation(
                site.now,
                server.name,
                server.address,
                site.automatic,
                stopping,
                LEASE,
                site.now >= leaseEnds
                        ? Observation.Contact.LOST
                        : current ? Observation.Contact.CURRENT : Observation.Contact.PENDING,
                roster,
                read.mandate().value(),
                holder == ModelConsul.NO_SESSION
                        ? Observation.Lock.FREE
                        : holder == session ? Observation.Lock.OURS : Observation.Lock.ANOTHERS,
                read.reports(),
                new HashMap<>(sights));
    }

    private void publish(Report report, ModelConsul.Records read) {
        int registrar = read.registrar(server.name);
        Report before = read.reports().get(server.name);
        if (!reachesConsul()) {
            return;
        }
        if (registrar != ModelConsul.NO_SESSION && registrar != session) {
            if (server.runs()) {
                renew(registrar);
            }
        } else if (!report.equals(before)
                && consul.report(server.name, report, read, session)
                && (before == null || before.witness() != report.witness())) {
            supersededReport = read.reportIndex(server.name);
        }
    }

    private void act(Election election, ModelConsul.Records read) {
        switch (election.decision().action()) {
            case Decision.Stay stay -> {}
            case Decision.Fence(String name)
            when name.equals(server.name) -> run(server::turnReadOnly, server::stopReading);
            case Decision.Fence(String name) -> fence(site.server(name));
            case Decision.Follow follow -> follow(follow);
            case Decision.Withdraw withdraw -> run(server::stopReading);
            case Decision.Protect protect -> run(() -> server.waiting = true);
            case Decision.Flag flag -> {
                if (reachesConsul() && consul.records.mandate().session() == session && consul.roster.equals(roster)) {
                    consul.flag(server.name);
                }
            }
            case Decision.Promote promote -> {
                run(
                        () -> server.point(null),
                        () -> site.setWaiting(server, !promote.mandate().alone()));
                write(promote, election.report(), read);
                run(() -> site.open(server));
            }
            case Decision.Write write -> {
                write(write, election.report(), read);
                if (write instanceof Decision.GoAlone) {
                    run(() -> site.setWaiting(server, false));
                }
            }
        }
    }

    private void fence(ModelServer peer) {
        long decidedAt = site.now;
        site.after(Duration.ofMillis(site.random.nextInt(300)), () -> {
            if (!paused
                    && !ended
                    && site.now - decidedAt < IDLE
                    && peer.runs()
                    && site.linked(server.name, peer.name)) {
                peer.turnReadOnly();
                peer.stopReading();
            }
        });
    }

    private void follow(Decision.Follow follow) {
        run(server::turnReadOnly, () -> site.setWaiting(server, false));
        if (follow.anew() || follow.acknowledging() != server.acknowledging) {
            run(server::stopReading, () -> server.acknowledging = follow.acknowledging());
        }
        if (follow.anew()) {
            run(() -> server.point(site.server(follow.source().host())));
        }
        run(server::startReplica);
    }

    /** On the connection of the last look. */
    private void run(Runnable... steps) {
        for (Runnable step : steps) {
            statements.add(() -> {
                boolean connected = server.runs() && server.starts == starts && site.now - usedAt < IDLE;
                if (connected) {
                    usedAt = site.now;
                    step.run();
                }
                return connected;
            });
        }
    }

    private void write(Decision.Write write, Report report, ModelConsul.Records read) {
        int id = session;
        statements.add(() -> {
            if (!reachesConsul() || !consul.write(server.name, write, report, read, id)) {
                return false;
            }
            site.referee.written(write.mandate(), stopping);
            boolean answered = !site.glitches();
            if (answered && !write.mandate().equals(read.mandate().value())) {
                supersededMandate = read.mandate().index();
            }
            return answered;
        });
    }
}
