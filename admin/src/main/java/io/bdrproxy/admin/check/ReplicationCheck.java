package io.bdrproxy.admin.check;

import static io.bdrproxy.admin.check.Report.Severity.NOTE;
import static io.bdrproxy.admin.check.Report.Severity.PROBLEM;

import io.bdrproxy.admin.check.Report.Severity;
import io.bdrproxy.cluster.server.Channel;
import io.bdrproxy.cluster.server.Channels;
import io.bdrproxy.cluster.server.Hosting;
import io.bdrproxy.cluster.server.Server;
import io.bdrproxy.cluster.service.NamePattern;
import io.bdrproxy.cluster.site.SiteSchema;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Looks for signs that the servers' own replication copies {@code _bdr} from another site. */
final class ReplicationCheck {
    private static final String PATTERN = NamePattern.literal(SiteSchema.NAME) + ".%";
    private static final String ONLY_BETWEEN_SITES =
            "Filter it out on each channel between sites, and on no channel inside one, whose replicas need it.";

    private final Channels channels;
    private final Hosting hosting;
    private final Report report;

    private ReplicationCheck(Server server, Report report) {
        this.channels = Channels.of(server);
        this.hosting = Hosting.of(server);
        this.report = report;
    }

    static void run(Server server, List<String> sites, Report report) throws SQLException {
        new ReplicationCheck(server, report).run(sites);
    }

    private void run(List<String> sites) throws SQLException {
        Channels.Visible visible = channels.read();
        boolean shared = sites.size() > 1;
        String evidence = shared ? "_bdr holds the rows of several sites (" + String.join(", ", sites) + "). " : "";
        for (Channel channel : visible.channels()) {
            String name = channel.title();
            if (channel.copiesState()) {
                String copies = channel.running() ? " copies" : ", which is stopped, would copy";
                reportFilter(
                        channel.running() ? PROBLEM : NOTE,
                        name + copies + " _bdr into this server. " + evidence.strip(),
                        channel);
            } else {
                report.ok(name + " leaves _bdr out");
            }
        }
        for (String unread : visible.unread()) {
            reportFilter(
                    NOTE,
                    evidence + "A replication channel is running, and may copy _bdr into this server. "
                            + visible.blindSpot() + " If it already ignores some patterns, keep them in the list.",
                    Channel.unseen(unread, true));
        }
        // Rows stay after an ADOPT, and after the filter is added, so alone they prove nothing.
        if (shared && visible.channels().isEmpty() && visible.unread().isEmpty()) {
            reportFilter(
                    NOTE,
                    evidence + "That is harmless after restoring a dump; otherwise replication copies _bdr between"
                            + " sites, though no channel into this server shows now.",
                    Channel.unseen("", false));
        }
    }

    private void reportFilter(Severity severity, String finding, Channel channel) {
        List<String> patterns = new ArrayList<>(channel.rules(Channel.WILD_IGNORE));
        if (!patterns.contains(PATTERN)) {
            patterns.add(PATTERN);
        }
        String text = finding.strip() + " " + ONLY_BETWEEN_SITES
                + (channel.asksForState() ? " First narrow the do-table rule that matches _bdr, since it wins." : "")
                + " " + hosting.advice("replicate-wild-ignore-table", String.join(",", patterns));
        if (hosting.isManaged()) {
            report.add(severity, text, List.of());
        } else {
            report.add(
                    severity,
                    text + " Elsewhere, add " + channels.option(channel.name(), PATTERN)
                            + " to the server's option file, and run:",
                    channels.ignore(channel.name(), patterns));
        }
    }
}
