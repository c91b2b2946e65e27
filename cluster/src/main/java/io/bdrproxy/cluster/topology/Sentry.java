package io.bdrproxy.cluster.topology;

import io.bdrproxy.cluster.consul.Appointment;
import io.bdrproxy.cluster.dns.DnsSettings;
import io.bdrproxy.cluster.election.History;
import io.bdrproxy.cluster.election.Mandate;
import io.bdrproxy.cluster.election.Sight;
import io.bdrproxy.cluster.replication.Custody;
import io.bdrproxy.cluster.replication.Lookout;
import io.bdrproxy.cluster.replication.Probe;
import io.bdrproxy.cluster.replication.Sessions;
import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.service.BackendSettings;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Watches the server that Consul names, for this process's sessions. */
final class Sentry implements Oversight, AutoCloseable {
    /** Longer than a master waits before it goes on alone. */
    private static final Duration LONGEST_DOUBT = Duration.ofSeconds(20);

    private static final long LONGEST_PAUSE_MILLIS = 200;

    final Lookout lookout;
    private final Supplier<Appointment> appointment;
    private final Custody custody;
    private History confirmed = History.EMPTY;
    private long confirmedIn;
    private @Nullable Sight doubted;
    private volatile boolean doubting;

    Sentry(
            BackendSettings account,
            Address address,
            DnsSettings dns,
            Supplier<Appointment> appointment,
            Runnable onSight) {
        this.appointment = appointment;
        this.custody = new Custody(account, dns);
        this.lookout = new Lookout(new Probe(account, address, dns), this::note, onSight, Probe::lend);
    }

    private void note(Sight sight, Probe probe) {
        if (sight instanceof Sight.Seen seen) {
            doubting = seen.semiSync().enabled() && seen.semiSync().replicas() == 0 && seen.writable();
            try {
                Sessions.announceProxy(probe.connection());
            } catch (SQLException noSchemaYet) {
                // A master that makes way then does not wait for this process's transactions.
            }
        }
    }

    /** Why a server that takes writes is not to be sent any; the empty string if it is. */
    static String unguarded(Sight.Seen server, Mandate mandate) {
        Mandate.Master master = mandate.master();
        if (master == null || !server.writable()) {
            return "";
        }
        if (!master.origin().equals(server.origin())) {
            return "the server at " + Address.of(server.socket()) + " is not the one that was elected";
        }
        return server.semiSync().waiting() || mandate.alone()
                ? ""
                : master.name() + " has restarted, and its agent has not put it back in service";
    }

    @Override
    public CompletionStage<String> admit(String user) {
        var verdict = new CompletableFuture<String>();
        if (!appointment.get().elected()) {
            verdict.complete("");
            return verdict;
        }
        // Once the server is out of use, the session is moved or closed before its first command.
        lookout.ask((sight, probe) -> verdict.complete(lookout.isClosed() ? "" : refusal(sight, probe, user)));
        return verdict;
    }

    private String refusal(Sight sight, Probe probe, String user) {
        try {
            return switch (sight) {
                case Sight.Unseen unseen -> "the service account cannot check the master: " + unseen.cause();
                case Sight.Seen seen
                when seen.writable() -> unguarded(seen, appointment.get().mandate());
                case Sight.Seen seen ->
                    Sessions.exempt(probe.connection()).test(user)
                            ? "the master has been fenced, and MariaDB would let this account write all the same. Use"
                                    + " one without READ_ONLY ADMIN, or wait for a master"
                            : "";
            };
        } catch (SQLException failure) {
            return "the master has been fenced, and the service account cannot tell who could still write there";
        }
    }

    @Override
    public CompletionStage<String> confirm() {
        var verdict = new CompletableFuture<String>();
        if (appointment.get().elected()) {
            confirm(verdict, null, System.nanoTime(), 1);
        } else {
            verdict.complete("");
        }
        return verdict;
    }

    /** @param logged all that the server had logged when it was first looked at */
    private void confirm(CompletableFuture<String> verdict, @Nullable History logged, long start, long pause) {
        lookout.ask((sight, probe) -> {
            History wanted = logged == null && sight instanceof Sight.Seen seen ? seen.executed() : logged;
            if (wanted != null && !lookout.isClosed() && isConfirmed(sight, wanted)) {
                verdict.complete("");
            } else if (lookout.isClosed() || System.nanoTime() - start > LONGEST_DOUBT.toNanos()) {
                verdict.complete("no replica is known to hold what the master has committed");
            } else {
                CompletableFuture.delayedExecutor(pause, TimeUnit.MILLISECONDS, Runnable::run)
                        .execute(() -> confirm(verdict, wanted, start, Math.min(2 * pause, LONGEST_PAUSE_MILLIS)));
            }
        });
    }

    /** On the lookout's thread. Those who share a look share one round of the replicas. */
    private boolean isConfirmed(Sight sight, History wanted) {
        Mandate mandate = appointment.get().mandate();
        if (!(sight instanceof Sight.Seen seen)) {
            return false;
        }
        if (mandate.term() != confirmedIn) {
            confirmedIn = mandate.term();
            confirmed = History.EMPTY;
        }
        if (Custody.isSure(seen, mandate) || confirmed.holds(wanted)) {
            return true;
        }
        if (!sight.equals(doubted)) {
            doubted = sight;
            custody.atReplica(mandate, held -> held.holds(wanted)).ifPresent(held -> confirmed = held);
        }
        return confirmed.holds(wanted);
    }

    @Override
    public boolean isOver() {
        return lookout.isClosed();
    }

    @Override
    public boolean doubtsEveryReply() {
        return doubting;
    }

    @Override
    public void close() {
        lookout.close(custody::close);
    }
}
