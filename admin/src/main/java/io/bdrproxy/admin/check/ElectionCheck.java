package io.bdrproxy.admin.check;

import static io.bdrproxy.admin.check.Report.Severity.PROBLEM;
import static java.util.Objects.requireNonNull;

import io.bdrproxy.admin.config.Settings;
import io.bdrproxy.cluster.consul.Cluster;
import io.bdrproxy.cluster.consul.ConsulSettings;
import io.bdrproxy.cluster.service.BackendSettings;
import io.bdrproxy.cluster.topology.SourceServers;
import java.net.InetSocketAddress;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Checks Consul, and the document there. */
final class ElectionCheck {
    private ElectionCheck() {}

    static void run(Settings settings, Report report) {
        ConsulSettings consul = settings.consul();
        if (consul == null) {
            return;
        }
        try (Cluster cluster = Cluster.open(consul)) {
            cluster.awaitAppointment(settings.site());
            String problem = cluster.failure().isEmpty() ? cluster.document().problem() : cluster.failure();
            if (problem.isEmpty()) {
                report.ok("the document at " + consul.documentKey() + " is valid");
            } else {
                report.add(PROBLEM, problem + ".", List.of());
            }
        }
    }

    /** Empty, with the problem reported, if Consul names none. */
    static Optional<InetSocketAddress> findMaster(
            BackendSettings account, String site, Settings settings, Report report) {
        try (Cluster cluster = Cluster.open(requireNonNull(settings.consul()));
                var servers = SourceServers.of(account, settings.dns(), cluster, site, false)) {
            return Optional.of(servers.choose());
        } catch (SQLException failure) {
            report.add(PROBLEM, failure.getMessage() + ".", List.of());
            return Optional.empty();
        }
    }
}
