package io.bdrproxy.admin.check;

import static io.bdrproxy.admin.check.Report.Severity.NOTE;
import static io.bdrproxy.admin.check.Report.Severity.PROBLEM;

import io.bdrproxy.admin.config.Settings;
import io.bdrproxy.cluster.agent.AgentSettings;
import io.bdrproxy.cluster.consul.Appointment;
import io.bdrproxy.cluster.consul.Cluster;
import io.bdrproxy.cluster.consul.Document;
import io.bdrproxy.cluster.election.Roster;
import io.bdrproxy.cluster.service.BackendSettings;
import io.bdrproxy.replicator.LinkSettings;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/** Checks Consul, the document there, and the servers that it lists. */
final class ElectionCheck {
    private final Settings settings;
    private final Cluster cluster;
    private final Report report;

    private ElectionCheck(Settings settings, Cluster cluster, Report report) {
        this.settings = settings;
        this.cluster = cluster;
        this.report = report;
    }

    /** Reports, and returns whether to go on to the backend. */
    static boolean run(Settings settings, Cluster cluster, Report report) {
        try {
            return new ElectionCheck(settings, cluster, report).run();
        } catch (IOException failure) {
            report.add(PROBLEM, failure.getMessage() + ".", List.of());
            return !settings.backend().address().isElected();
        }
    }

    private boolean run() throws IOException {
        String key = cluster.consul().settings().documentKey();
        try {
            cluster.consul().read(key);
        } catch (IOException first) {
            // On a busy machine, a JVM's first request can outlast the limit, since it loads the classes for TLS.
            cluster.consul().read(key);
        }
        Appointment appointment = cluster.awaitAppointment(settings.site());
        Document document = cluster.document();
        if (document.content() == null) {
            throw new IOException(document.problem());
        }
        if (document.problem().isEmpty()) {
            report.ok("the document at " + key + " is valid");
        } else {
            report.add(PROBLEM, document.problem() + ". The last valid document stays in force.", List.of());
        }
        for (LinkSettings link : settings.links()) {
            checkReplicas(link.source(), link.site(), "link from " + link.site() + ": ");
        }
        AgentSettings agent = settings.agent();
        if (agent != null) {
            return checkAgent(agent, document.site(settings.site()), appointment);
        }
        checkReplicas(settings.backend(), settings.site(), "");
        return true;
    }

    private boolean checkAgent(AgentSettings agent, Roster roster, Appointment appointment) {
        try {
            cluster.consul().tryAgentRights(settings.site(), agent.server());
            report.ok("Consul lets the agent hold a session and write its keys");
        } catch (IOException failure) {
            report.add(PROBLEM, failure.getMessage() + ".", List.of());
        }
        if (roster.find(agent.server()).isEmpty()) {
            report.add(
                    PROBLEM,
                    "the cluster document has no server " + agent.server() + " at " + settings.site()
                            + ". Add it there, or correct site or agent.server.",
                    List.of());
        }
        if (!agent.automatic() && roster.flagged().isEmpty()) {
            report.add(
                    NOTE,
                    "agent.automaster is false, so " + agent.server()
                            + " becomes master only when the document gives it master: true.",
                    List.of());
        }
        Set<String> writable = new RosterCheck(settings, report).run(roster, appointment.server());
        if (!writable.contains(appointment.server())) {
            report.add(
                    NOTE,
                    settings.site() + " has no master that takes writes now. Once its agents have elected one, check"
                            + " again for _bdr, accounts and links.",
                    List.of());
            return false;
        }
        return true;
    }

    /** At a site with agents, proxies and links ask the replicas what they hold. */
    private void checkReplicas(BackendSettings account, String site, String prefix) {
        if (!account.address().isElected() || !cluster.awaitAppointment(site).elected()) {
            return;
        }
        for (Roster.Member member : cluster.document().site(site).members()) {
            // The others will do while one is down.
            new Visit(account, member, prefix, report).make(settings.dns(), NOTE, ElectionGrants::checkFollower);
        }
    }
}
