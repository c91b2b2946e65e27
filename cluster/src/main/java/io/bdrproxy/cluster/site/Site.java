package io.bdrproxy.cluster.site;

import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.cluster.service.ServiceAccount;
import io.bdrproxy.cluster.site.SiteRows.Empty;
import io.bdrproxy.cluster.site.SiteRows.Foreign;
import io.bdrproxy.cluster.site.SiteRows.Known;
import io.bdrproxy.cluster.site.SiteRows.Lock;
import io.bdrproxy.cluster.site.SiteRows.Standing;
import io.bdrproxy.policy.role.Role;
import io.bdrproxy.policy.role.RoleMatrix;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A site's role and stamps. No decision rests on a cache, so every proxy of the site obeys a change at once. */
public final class Site {
    /** The format of {@code _bdr} that this version writes, and the newest that it reads. */
    public static final int FORMAT = 1;

    /** What a site may be called. */
    public static final Pattern NAME = Pattern.compile("[A-Za-z0-9_-]{1,64}");

    private static final Logger LOG = LoggerFactory.getLogger(Site.class);

    private static final Duration ROLE_CHANGE_WAIT = Duration.ofSeconds(10);
    private static final Duration ROLE_CHANGE_POLL = Duration.ofMillis(20);

    private final String name;
    private final ServiceAccount account;
    private final DataSource service;
    private final SiteRows rows;
    private final Stamps stamps;
    private final Pruning pruning;

    /** Transactions wait for the role's lock. Were they to fill the pool, no stamp could close and release it. */
    private final Semaphore transactions = new Semaphore(4, true);

    private final Map<Stamp, String> outcomesToRecord = new ConcurrentHashMap<>();
    private final List<ServiceAccount.Routine<?>> chores = new CopyOnWriteArrayList<>();
    private volatile @Nullable Role lastKnownRole;

    public Site(String name, ServiceAccount account) {
        this.name = name;
        this.account = account;
        this.service = account.dataSource();
        this.rows = new SiteRows(name);
        this.stamps = new Stamps(name);
        this.pruning = new Pruning(name, stamps);
    }

    public String name() {
        return name;
    }

    /** Has the work done at each of the monitor's looks, on its connection. It must not wait. */
    public void regularly(ServiceAccount.Routine<?> chore) {
        chores.add(chore);
    }

    /** The role now. A site that has not adopted its {@code _bdr} has none. */
    public Role role() throws SiteException {
        Standing standing = call(connection -> standing(connection, true));
        return standing instanceof Foreign || standing instanceof Empty ? Role.UNSET : roleOf(standing);
    }

    /** The role when it was last read, for display. */
    public Optional<Role> lastKnownRole() {
        return Optional.ofNullable(lastKnownRole);
    }

    /** Changes the role once no DDL that the old one admitted is running. New DDL waits meanwhile. */
    public void setRole(Role role) throws SiteException {
        Role before = transaction(connection -> {
            Role current = roleOf(rows.read(connection, Lock.EXCLUSIVE));
            if (current != role) {
                awaitOpenStamps();
                rows.setRole(connection, role);
            }
            return current;
        });
        lastKnownRole = role;
        if (before != role) {
            LOG.info("The BDR role of site {} changed from '{}' to '{}'", name, before.label(), role.label());
        }
    }

    private void awaitOpenStamps() throws SiteException {
        long start = System.nanoTime();
        for (List<Stamps.Open> open = call(stamps::sweep); !open.isEmpty(); open = call(stamps::sweep)) {
            if (System.nanoTime() - start > ROLE_CHANGE_WAIT.toNanos()) {
                throw new SiteException("The role is unchanged: DDL is still running on thread "
                        + open.getFirst().stamp().threadId() + " after " + ROLE_CHANGE_WAIT.toSeconds()
                        + " s. See ADMIN SHOW BDR DDL, and try again once it has ended or been killed.");
            }
            LockSupport.parkNanos(ROLE_CHANGE_POLL.toNanos());
        }
    }

    /** Enters this site, with no role, in a {@code _bdr} that came from another. The other's rows stay as they are. */
    public void adopt() throws SiteException {
        roleOf(call(connection -> {
            Standing standing = standing(connection, true);
            if (standing instanceof Foreign || standing instanceof Empty) {
                SiteSchema.create(connection);
                rows.add(connection);
            }
            return standing(connection, false);
        }));
    }

    /** The newest stamps first. */
    public List<StampRecord> history(int limit) throws SiteException {
        return call(connection ->
                standing(connection, true) instanceof Empty ? List.of() : stamps.recent(connection, limit));
    }

    /** Decides and stamps in one transaction, so that no change of role can come between the two. */
    public Admission admit(DdlRequest request) throws SiteException {
        try {
            return transaction(connection -> admit(connection, request));
        } catch (SiteException failure) {
            // On a read-only server that never had a _bdr, there is no role to obey.
            if (failure.getCause() instanceof SQLException cause && Queries.isReadOnly(cause)) {
                return role() == Role.UNSET
                        ? new Admission.Unstamped()
                        : new Admission.ReadOnly(cause.getErrorCode(), Queries.describe(cause));
            }
            if (failure.getCause() instanceof SQLException cause && Queries.isLockWaitTimeout(cause)) {
                return role() == Role.UNSET
                        ? new Admission.Unstamped()
                        : new Admission.Refused(
                                "bdr-proxy refuses " + request.verdict().clause()
                                        + " for now: a lock keeps it from writing the statement's stamp to _bdr, such as a"
                                        + " backup's FLUSH TABLES WITH READ LOCK. Try again once the lock is released.");
            }
            throw failure;
        }
    }

    private Admission admit(Connection connection, DdlRequest request) throws SQLException, SiteException {
        Role role = roleOf(rows.read(connection, Lock.SHARED));
        lastKnownRole = role;
        Optional<String> refusal = RoleMatrix.refusal(role, request.verdict(), request.logsToBinlog());
        if (refusal.isPresent()) {
            return new Admission.Refused(refusal.get());
        }
        if (!request.logsToBinlog()) {
            // Whoever switched the binlog off wants no transaction in it, least of all on a replica.
            return new Admission.Unstamped();
        }
        String server = Queries.list(connection, "SELECT " + DdlRequest.SERVER_IDENTITY, row -> row.getString(1))
                .getFirst();
        if (!server.equals(request.server())) {
            throw new SiteException("This session is on the server " + request.server() + " but the site's state is on "
                    + server + ". Connect again.");
        }
        return new Admission.Stamped(stamps.open(connection, role, request));
    }

    /** Records how a stamp's DDL ended. If the database cannot be reached now, {@link #tend} does it later. */
    public void close(Stamp stamp, String outcome) {
        try (Connection connection = service.getConnection()) {
            stamps.close(connection, stamp, outcome);
        } catch (SQLException e) {
            LOG.warn("Stamp {} stays open until the database answers: {}", stamp.id(), Queries.describe(e));
            outcomesToRecord.put(stamp, outcome);
        }
    }

    /**
     * Closes the stamps that others left open, and says what limits the site, if anything does.
     *
     * @param create whether to create a missing {@code _bdr}. Doing so unasked would race with a dump's restore
     */
    Optional<String> tend(boolean create) throws SiteException {
        return routine(connection -> {
            Standing standing = standing(connection, create);
            if (!(standing instanceof Known)) {
                return Optional.of(rows.describe(standing));
            }
            try {
                for (Map.Entry<Stamp, String> outcome :
                        Map.copyOf(outcomesToRecord).entrySet()) {
                    stamps.close(connection, outcome.getKey(), outcome.getValue());
                    outcomesToRecord.remove(outcome.getKey());
                }
                stamps.sweep(connection);
                pruning.look(connection, create);
            } catch (SQLException e) {
                if (!Queries.isReadOnly(e) && !SiteSchema.isMissing(e)) {
                    throw e;
                }
            }
            for (ServiceAccount.Routine<?> chore : chores) {
                chore.run(connection);
            }
            return Optional.empty();
        });
    }

    private Standing standing(Connection connection, boolean create) throws SQLException {
        Standing standing = rows.look(connection);
        if (standing instanceof Empty && create) {
            try {
                SiteSchema.create(connection);
                rows.add(connection);
                return standing(connection, false);
            } catch (SQLException e) {
                if (!Queries.isReadOnly(e)) {
                    throw e;
                }
            }
        }
        lastKnownRole = standing instanceof Known(Role role) ? role : null;
        return standing;
    }

    private Role roleOf(Standing standing) throws SiteException {
        if (standing instanceof Known(Role role)) {
            return role;
        }
        throw new SiteException(rows.describe(standing));
    }

    /** Something to do on a service connection. */
    @FunctionalInterface
    public interface Work<T> {
        T run(Connection connection) throws SQLException, SiteException;
    }

    /** Runs the work, unless {@code _bdr} is another site's or too new. */
    public <T> T use(Work<T> work) throws SiteException {
        return call(connection -> {
            roleOf(standing(connection, true));
            return work.run(connection);
        });
    }

    private <T> T call(Work<T> work) throws SiteException {
        try (Connection connection = service.getConnection()) {
            return work.run(connection);
        } catch (SQLException e) {
            throw unusable(e);
        }
    }

    private <T> T routine(ServiceAccount.Routine<T> work) throws SiteException {
        try {
            return account.routine(work);
        } catch (SQLException e) {
            throw unusable(e);
        }
    }

    private static SiteException unusable(SQLException cause) {
        return new SiteException(
                "The service account cannot use _bdr (" + Queries.describe(cause) + "). Run bdr-proxy check.", cause);
    }

    /** Runs the work in a transaction, on a {@code _bdr} that holds some site. */
    private <T> T transaction(Work<T> work) throws SiteException {
        transactions.acquireUninterruptibly();
        try {
            return call(connection -> {
                if (standing(connection, false) instanceof Empty) {
                    SiteSchema.create(connection);
                    rows.add(connection);
                }
                // If the work fails, the pool rolls back.
                connection.setAutoCommit(false);
                T result = work.run(connection);
                connection.commit();
                return result;
            });
        } finally {
            transactions.release();
        }
    }
}
