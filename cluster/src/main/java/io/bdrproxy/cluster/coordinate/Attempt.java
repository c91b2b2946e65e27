package io.bdrproxy.cluster.coordinate;

import static java.util.Objects.requireNonNull;

import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.cluster.site.Admission;
import io.bdrproxy.cluster.site.DdlRequest;
import io.bdrproxy.cluster.site.Site;
import io.bdrproxy.cluster.site.SiteException;
import io.bdrproxy.cluster.site.Stamp;
import io.bdrproxy.policy.role.Role;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One coordinated statement, at the primary. Its open stamp is the order to the other sites, and the stamp's closing is
 * their release: it follows the statement in the binlog, whoever closes it and whatever has crashed.
 */
final class Attempt {
    private static final Logger LOG = LoggerFactory.getLogger(Attempt.class);
    private static final String TURN = "bdr-coordination";
    /** After the deadline, any process may cancel it. */
    private static final Duration GRACE = Duration.ofSeconds(2);
    /** A wait on the client's session would clear the statement's warnings. */
    private static final Duration QUIET_WAIT = Duration.ofSeconds(2);
    /** Another site may be this many times slower at the statement. */
    private static final int SLOWER = 5;

    /** Ends the attempt before the statement is sent. */
    private static final class Refusal extends Exception {
        private static final long serialVersionUID = 1L;

        Refusal(String why) {
            super(why, null, false, false);
        }
    }

    private final Site site;
    private final Request request;
    private final Client client;
    private final String token =
            HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    private final long started = System.nanoTime();
    private final Waits waits;
    private @Nullable Stamp open;
    private @Nullable Result result;
    private boolean holding;

    Attempt(Site site, Request request, Client client) {
        this.site = site;
        this.request = request;
        this.client = client;
        this.waits = new Waits(client, "bdr-wait-" + token);
    }

    static String refusal(Request request, String why) {
        return "bdr-proxy has not run " + request.ddl().verdict().clause() + ", at any site: " + why;
    }

    /** The service connection has failed. If the statement has run, the other sites run it all the same. */
    Result failed(SiteException failure) {
        return result != null ? result : new Result.Refused(refusal(request, String.valueOf(failure.getMessage())));
    }

    Result run(Connection connection) throws SQLException, SiteException {
        try (var turn = new NamedLock(connection, TURN)) {
            try (var unused = new IdleLimit(connection)) {
                result = waits.watched(connection, () -> gather(connection, turn))
                        .orElse(null);
                if (result == null && waits.wereCancelled()) {
                    result = new Result.Cancelled();
                }
                if (result == null
                        && !Coordination.advance(connection, site.name(), token, Coordination.Step.RUNNING)) {
                    result = new Result.Refused(
                            refusal(request, "this proxy stood still until another process cancelled it. Try again."));
                }
            }
            return result == null ? send(connection) : result;
        } finally {
            withdraw(connection);
        }
    }

    /** Returns nothing once no other site can write the tables, and all that they wrote is everywhere. */
    private Optional<Result> gather(Connection connection, NamedLock turn) throws SQLException, SiteException {
        try {
            List<String> sites =
                    Peer.all(connection, site.name()).stream().map(Peer::name).toList();
            if (sites.isEmpty()) {
                throw new Refusal(
                        "no other site is on record here, so nothing would carry it. Add the links, or for a site on its own run ADMIN UNSET BDR ROLE.");
            }
            while (!turn.take() || Coordination.isRunning(connection, site.name())) {
                pause(() -> "another coordinated statement");
            }
            var premises = new Premises(connection, request.footprint());
            require(premises);
            DdlRequest ddl = request.ddl();
            new Coordination(
                            openStamp().id(),
                            token,
                            Coordination.Step.PREPARING,
                            sites,
                            ddl.statement(),
                            ddl.schema(),
                            request.sqlMode(),
                            request.account(),
                            request.systemZone())
                    .write(connection, site.name(), request.patience().plus(GRACE));
            awaitSites(connection);
            holding = Coordination.advance(connection, site.name(), token, Coordination.Step.HOLDING);
            awaitSites(connection);
            require(premises);
            return Optional.empty();
        } catch (Refusal refusal) {
            return Optional.of(
                    waits.wereCancelled()
                            ? new Result.Cancelled()
                            : new Result.Refused(refusal(request, String.valueOf(refusal.getMessage()))));
        }
    }

    /** While it is open, the role cannot change. */
    private Stamp openStamp() throws SiteException, Refusal {
        Admission admission = site.admit(request.ddl());
        if (admission instanceof Admission.Stamped(Stamp stamp)) {
            open = stamp;
            if (site.role() == Role.PRIMARY) {
                return stamp;
            }
        }
        throw new Refusal(
                switch (admission) {
                    case Admission.Refused(String message) -> message;
                    case Admission.ReadOnly(int code, String message) -> message;
                    default -> "this site is no longer the primary.";
                });
    }

    private static void require(Premises premises) throws SQLException, Refusal {
        Optional<String> broken = premises.broken();
        if (broken.isPresent()) {
            throw new Refusal(broken.get());
        }
    }

    private void awaitSites(Connection connection) throws SQLException, Refusal {
        Coordination now = own(connection)
                .filter(found -> found.step() != Coordination.Step.CANCELLED)
                .orElseThrow(() -> new Refusal("another process cancelled it. Try again."));
        while (true) {
            List<Peer> awaited = Standing.awaited(Peer.all(connection, site.name()), now);
            if (awaited.isEmpty()) {
                return;
            }
            for (Peer peer : awaited) {
                Optional<String> refusal = peer.refusal(token);
                if (refusal.isPresent()) {
                    throw new Refusal("the site " + peer.name() + " cannot take part, since " + refusal.get() + ".");
                }
            }
            pause(() -> Standing.describe(awaited, token));
        }
    }

    private void pause(Supplier<String> awaited) throws Refusal {
        if (!waits.pause(started, request.patience())) {
            throw new Refusal("it waited " + request.patience().toSeconds() + " s for " + awaited.get()
                    + ". See ADMIN SHOW BDR LINKS at each site.");
        }
    }

    /** With no reply, the stamp stays open until the session's thread has ended. */
    private Result send(Connection connection) throws SQLException, SiteException {
        Stamp stamp = requireNonNull(open);
        open = null;
        long sent = System.nanoTime();
        String outcome = client.run();
        Duration took = Duration.ofNanos(System.nanoTime() - sent);
        result = new Result.Sent(outcome.equals("ok") ? "the other sites, which cannot be seen from here for now" : "");
        site.close(stamp, outcome);
        List<Peer> behind = awaitRelease(connection, QUIET_WAIT);
        if (!outcome.equals("ok")) {
            return result;
        }
        if (!behind.isEmpty()) {
            try (var unused = new IdleLimit(connection)) {
                behind = waits.watched(
                        connection,
                        () -> awaitRelease(connection, request.patience().plus(took.multipliedBy(SLOWER))));
            }
        }
        LOG.info(
                "Coordinated {}{}",
                request.ddl().verdict().clause().replaceAll("\\p{Cntrl}", " "),
                behind.isEmpty() ? "" : ", which has yet to run at " + Standing.describe(behind, token));
        result = new Result.Sent(Standing.describe(behind, token));
        return result;
    }

    /** Returns the sites that still hold their writers. */
    private List<Peer> awaitRelease(Connection connection, Duration limit) throws SQLException {
        for (long since = System.nanoTime(); ; ) {
            List<Peer> holding = Peer.all(connection, site.name()).stream()
                    .filter(peer -> peer.holds(token))
                    .toList();
            if (holding.isEmpty() || !waits.pause(since, limit)) {
                return holding;
            }
        }
    }

    /** Closing the stamp is enough. The step lets a site whose link is stuck lift its fence as well. */
    private void withdraw(Connection connection) throws SQLException {
        Stamp stamp = open;
        if (stamp != null) {
            try {
                Coordination.advance(connection, site.name(), token, Coordination.Step.CANCELLED);
            } catch (SQLException failure) {
                LOG.debug("The next look at the site will cancel {}: {}", token, Queries.describe(failure));
            }
            site.close(stamp, "not run");
            waits.resume();
            awaitRelease(connection, holding ? QUIET_WAIT : Duration.ZERO);
        }
    }

    private Optional<Coordination> own(Connection connection) throws SQLException {
        return Coordination.read(connection, site.name())
                .filter(found -> found.token().equals(token));
    }
}
