package io.bdrproxy.admin.page;

import io.bdrproxy.cluster.consul.SiteView;
import io.bdrproxy.cluster.site.Health;
import io.bdrproxy.cluster.topology.BackendStatus;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * All that one view of the page shows.
 *
 * @param records null if {@code _bdr} could not be read, and {@code problem} then says why
 * @param election null unless Consul names the master
 * @param sessions empty if this process has no proxy
 * @param sites this one first
 */
record Status(
        Instant time,
        Health health,
        boolean drained,
        BackendStatus backend,
        @Nullable SiteView election,
        OptionalLong sessions,
        @Nullable Records records,
        String problem,
        List<Place> sites,
        List<Flow> flows) {
    /**
     * A site.
     *
     * @param role its label; null if it is not known
     * @param asked whether the links into it are known
     * @param problem why it could not be asked, if that was tried
     */
    record Place(String name, @Nullable String role, boolean asked, String problem) {
        String roleInWords() {
            return role == null ? "role unknown" : role.isEmpty() ? "no role" : role;
        }
    }

    Place here() {
        return sites.getFirst();
    }
}
