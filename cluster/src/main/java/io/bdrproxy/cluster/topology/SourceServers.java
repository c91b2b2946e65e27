package io.bdrproxy.cluster.topology;

import static java.util.Objects.requireNonNull;

import io.bdrproxy.cluster.consul.Cluster;
import io.bdrproxy.cluster.dns.DnsSettings;
import io.bdrproxy.cluster.service.BackendSettings;
import java.net.InetSocketAddress;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The servers of another site, for one thread that reads its log. A reader resumes anywhere by GTID, so there is no handover. */
public interface SourceServers extends AutoCloseable {
    /**
     * Those behind the address, or those that Consul names if there is none.
     *
     * @param replicaWanted whether a read-only server suits better than the master
     */
    static SourceServers of(
            BackendSettings settings, DnsSettings dns, @Nullable Cluster cluster, String site, boolean replicaWanted) {
        return settings.address().isElected()
                ? new ElectedServers(settings, dns, requireNonNull(cluster), site, replicaWanted)
                : new NamedServers(settings, dns, site, replicaWanted);
    }

    /** The one that suits best, which may still be unfit. It blocks. */
    InetSocketAddress choose() throws SQLException;

    /** The one last chosen was of no use. */
    void failed();

    /** Whether the one last chosen is no longer the one to read. It never waits. */
    boolean hasMoved();

    @Override
    void close();
}
