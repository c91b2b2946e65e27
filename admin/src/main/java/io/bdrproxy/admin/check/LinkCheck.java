package io.bdrproxy.admin.check;

import static io.bdrproxy.admin.check.Report.Severity.NOTE;
import static io.bdrproxy.admin.check.Report.Severity.PROBLEM;

import io.bdrproxy.admin.config.Settings;
import io.bdrproxy.cluster.link.LinkRow;
import io.bdrproxy.cluster.server.Account;
import io.bdrproxy.cluster.server.Server;
import io.bdrproxy.cluster.service.BackendSettings;
import io.bdrproxy.cluster.service.ServiceLogin;
import io.bdrproxy.cluster.site.SiteSchema;
import io.bdrproxy.replicator.LinkSettings;
import io.bdrproxy.replicator.TableFilter;
import io.bdrproxy.replicator.preflight.Caveats;
import io.bdrproxy.replicator.preflight.End;
import io.bdrproxy.replicator.preflight.Finding;
import io.bdrproxy.replicator.preflight.LinkGrants;
import io.bdrproxy.replicator.preflight.Obstacles;
import io.bdrproxy.replicator.preflight.Preflight;
import io.bdrproxy.replicator.start.Source;
import java.net.InetSocketAddress;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Checks this site as the target of links, and then each link with its source. */
final class LinkCheck {
    /** The two ends of the link. The servers may know of more. */
    private static final int LEAST_SITES = 2;

    private final Settings settings;
    private final Connection target;
    private final End here;
    private final ServerFinder finder;
    private final Report report;

    /** Links with different filters find much the same about this site. */
    private final Set<Finding> reported = new HashSet<>();

    LinkCheck(Settings settings, Connection target, ServerFinder finder, Report report) throws SQLException {
        this.here = new End(settings.site(), new Server(target));
        this.settings = settings;
        this.target = target;
        this.finder = finder;
        this.report = report;
    }

    void run(ServiceLogin login) throws SQLException {
        boolean fit = true;
        List<TableFilter> filters =
                settings.links().stream().map(LinkSettings::tables).distinct().toList();
        for (TableFilter filter : filters) {
            fit &= add(PROBLEM, "", Preflight.target(here.server(), filter));
        }
        if (fit) {
            report.ok("this site has the binlog and the grants that links need");
            for (TableFilter filter : filters) {
                add(NOTE, "", Caveats.target(here.server(), filter));
                add(NOTE, "", Obstacles.at(login, settings.backend().user(), filter));
            }
        }
        for (LinkSettings link : settings.links()) {
            check(link, "link from " + link.site() + ": ");
        }
    }

    private void check(LinkSettings link, String prefix) {
        BackendSettings source = link.source();
        InetSocketAddress address =
                finder.find(source, link.site(), "the link's ").orElse(null);
        if (address == null) {
            return;
        }
        try (Connection connection = new ServiceLogin(source, address).getConnection()) {
            var server = new Server(connection);
            if (Check.greet(prefix, source, "tls.ca", address, server, report)) {
                checkSource(link, prefix, server);
            }
        } catch (SQLException failure) {
            String cannot = prefix + Check.cannotUse(source, failure);
            if (Check.isNoSuchLogin(failure)) {
                Account account = Account.absent(source.user(), "%");
                GrantCheck.reportNoAccount(
                        cannot, " at " + link.site(), account, List.of(account.grant(LinkGrants.AT_SOURCE)), report);
            } else {
                report.add(PROBLEM, cannot + ". " + Check.advice(source, "the link's ", failure), List.of());
            }
        }
    }

    private void checkSource(LinkSettings link, String prefix, Server server) throws SQLException {
        Connection source = server.connection();
        if (link.replicaOnly() && !server.isReadOnly()) {
            report.add(
                    PROBLEM,
                    prefix + "read_from is replica, and this server takes writes. Point the link's address at a"
                            + " replica that has read_only on.",
                    List.of());
        }
        if (!add(PROBLEM, prefix, Preflight.source(server, link.tables(), link.shipsAllDdl()))) {
            return;
        }
        report.ok(prefix + "the source has the binlog and the grants that it needs");
        add(NOTE, prefix, Caveats.source(server, link.tables()));
        if (link.shipsAllDdl()) {
            checkMigration(link, prefix, server);
            return;
        }
        Set<String> sites = SiteSchema.sites(source);
        if (!sites.isEmpty() && !sites.contains(link.site())) {
            report.add(
                    PROBLEM,
                    prefix + "_bdr there holds only the rows of " + String.join(", ", new TreeSet<>(sites))
                            + ". Correct the link's site or address. If the server really is " + link.site()
                            + ", send ADMIN ADOPT BDR SITE through its proxy.",
                    List.of());
        }
        checkPair(link, prefix, server);
    }

    private void checkMigration(LinkSettings link, String prefix, Server source) throws SQLException {
        if (Source.links(source.connection(), link.site()).stream()
                .anyMatch(row -> row.source().equals(settings.site()))) {
            report.add(PROBLEM, prefix + Preflight.notOneWay(settings.site(), link.site()), List.of());
        } else if (add(
                PROBLEM, prefix, Preflight.pair(here, new End(link.site(), source), false, Set.of(), LEAST_SITES))) {
            report.ok(prefix + "the two servers suit a migration");
        }
    }

    /** Until the link back has run once, the source does not know of it, so ids are worth a note even then. */
    private void checkPair(LinkSettings link, String prefix, Server server) throws SQLException {
        Connection source = server.connection();
        var there = new End(link.site(), server);
        Optional<LinkRow> back = LinkRow.all(source, link.site()).stream()
                .filter(row -> row.source().equals(settings.site()))
                .findFirst();
        boolean twoWay = back.filter(row -> !row.removed()).isPresent();
        Set<String> others = settings.links().stream().map(LinkSettings::site).collect(Collectors.toSet());
        if (add(PROBLEM, prefix, Preflight.pair(here, there, twoWay, others, LEAST_SITES))) {
            report.ok(prefix + "the two servers suit a " + (twoWay ? "two" : "one") + "-way link");
        }
        String unsure = prefix + "if there is to be a link back to " + link.site() + ", ";
        if (back.isEmpty()) {
            add(NOTE, unsure, Preflight.collidingIds(here, there, others));
        }
        if (twoWay || back.isEmpty()) {
            add(
                    NOTE,
                    twoWay ? prefix : unsure,
                    Caveats.ids(target, source, link.tables()).stream().toList());
        }
    }

    /** Returns whether there was nothing to report. */
    private boolean add(Report.Severity severity, String prefix, List<Finding> findings) {
        for (Finding finding : findings) {
            if (!prefix.isEmpty() || reported.add(finding)) {
                report.add(severity, prefix + finding.problem(), finding.fix());
            }
        }
        return findings.isEmpty();
    }
}
