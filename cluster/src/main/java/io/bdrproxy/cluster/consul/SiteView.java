package io.bdrproxy.cluster.consul;

import io.bdrproxy.cluster.election.Mandate;
import io.bdrproxy.cluster.election.Report;
import io.bdrproxy.cluster.election.Roster;
import io.bdrproxy.cluster.service.Address;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an operator is shown of a site's servers.
 *
 * @param reason why the master is the master, or why there is none
 * @param problem what is wrong with Consul or the document, or the empty string
 */
public record SiteView(List<Server> servers, String reason, String problem) {
    /**
     * One server.
     *
     * @param state {@code master}, {@code replica}, {@code waiting}, {@code kept out}, {@code down}, {@code no agent} or
     *     {@code unknown}
     * @param acknowledges whether it is on record as acknowledging the master's commits, and its agent, if any, has seen it begin
     * @param detail its agent's last decision
     */
    public record Server(
            String name,
            Address address,
            int weight,
            boolean master,
            String state,
            @Nullable Long lagSeconds,
            boolean acknowledges,
            String detail) {}

    static SiteView of(String site, @Nullable SiteRecords records, String trouble, Document document) {
        Appointment appointment = Appointment.of(site, records, trouble, document);
        Mandate mandate = appointment.mandate();
        List<Roster.Member> members = new ArrayList<>(document.site(site).members());
        Mandate.Master master = mandate.master();
        if (master != null
                && appointment.address() != null
                && document.site(site).find(master.name()).isEmpty()) {
            members.add(new Roster.Member(master.name(), master.address(), 0, Duration.ZERO, false));
        }
        List<Server> servers = new ArrayList<>();
        for (Roster.Member member : members) {
            Report report = records == null ? null : records.reports().get(member.name());
            boolean isMaster = member.name().equals(appointment.server());
            servers.add(new Server(
                    member.name(),
                    member.address(),
                    member.weight(),
                    isMaster,
                    report != null ? report.state().label() : trouble.isEmpty() ? "no agent" : "unknown",
                    report == null ? null : report.lagSeconds(),
                    !mandate.alone()
                            && mandate.replicas().containsKey(member.name())
                            && (report == null || report.acknowledging()),
                    report != null ? report.detail() : isMaster ? appointment.reason() : ""));
        }
        return new SiteView(
                List.copyOf(servers), appointment.reason(), trouble.isEmpty() ? document.problem() : trouble);
    }
}
