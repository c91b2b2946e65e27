package io.bdrproxy.cluster.coordinate;

import io.bdrproxy.cluster.site.Site;
import io.bdrproxy.cluster.site.SiteException;
import io.bdrproxy.policy.role.Role;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Runs coordinated statements at the primary, one at a time for the whole site. */
public final class Coordinator {
    /** Each that waits its turn takes one of the service account's connections. */
    private final Semaphore places = new Semaphore(3, true);

    private final Site site;

    public Coordinator(Site site) {
        this.site = site;
        site.regularly(connection -> site.lastKnownRole().equals(Optional.of(Role.PRIMARY))
                && Coordination.cancelAbandoned(connection, site.name()));
    }

    /** Blocks until the statement has run at every site, or will run at none. */
    public Result run(Request request, Client client) {
        if (!takePlace(request.patience())) {
            return new Result.Refused(Attempt.refusal(
                    request,
                    "other coordinated statements are still under way. See ADMIN SHOW BDR DDL, and try again."));
        }
        var attempt = new Attempt(site, request, client);
        try {
            return site.use(attempt::run);
        } catch (SiteException failure) {
            return attempt.failed(failure);
        } finally {
            places.release();
        }
    }

    private boolean takePlace(Duration patience) {
        try {
            return places.tryAcquire(patience.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
