package io.bdrproxy.cluster.link;

import io.bdrproxy.cluster.site.Site;
import io.bdrproxy.cluster.site.SiteException;
import io.bdrproxy.policy.role.Role;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/** Keeps two linked sites from both being the primary. */
public final class OtherPrimary {
    private static final Duration WAIT = Duration.ofSeconds(5);
    private static final Duration POLL = Duration.ofMillis(20);

    private OtherPrimary() {}

    /**
     * Waits until no link into the site last saw its source as the primary. All DDL that such a source ran in that role
     * has then arrived.
     */
    public static void awaitNone(Site site) throws SiteException {
        long start = System.nanoTime();
        for (Optional<String> other = find(site); other.isPresent(); other = find(site)) {
            if (System.nanoTime() - start > WAIT.toNanos()) {
                throw new SiteException(
                        "The role is unchanged: the site " + other.get() + " is the primary, as far as its"
                                + " link has read. Make it a secondary first, and see that ADMIN SHOW BDR LINKS shows the link"
                                + " running. If that site is lost, use ADMIN SET BDR ROLE PRIMARY FORCE.");
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
    }

    private static Optional<String> find(Site site) throws SiteException {
        return site.use(connection -> LinkRow.all(connection, site.name())).stream()
                .filter(link -> link.sourceRole().equals(Role.PRIMARY.label()))
                .map(LinkRow::source)
                .findFirst();
    }
}
