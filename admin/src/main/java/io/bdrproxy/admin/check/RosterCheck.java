package io.bdrproxy.admin.check;

import static io.bdrproxy.admin.check.Report.Severity.NOTE;
import static io.bdrproxy.admin.check.Report.Severity.PROBLEM;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.bdrproxy.admin.config.Settings;
import io.bdrproxy.cluster.election.Roster;
import io.bdrproxy.cluster.server.Hosting;
import io.bdrproxy.cluster.server.Remedy;
import io.bdrproxy.cluster.server.Server;
import io.bdrproxy.replicator.LinkSettings;
import io.bdrproxy.replicator.preflight.Finding;
import io.bdrproxy.replicator.preflight.Preflight;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Checks that each server of an agent's site could be its master, and a replica of any other. */
final class RosterCheck {
    /** The first with the present names for replication's statements, variables and plugins. */
    private static final int OLDEST_MYSQL = 80026;

    /** Of a replica's password, in bytes. */
    private static final int MYSQL_PASSWORD = 32;

    private static final int MARIADB_PASSWORD = 96;

    private final Settings settings;
    private final Report report;
    private final Map<String, String> identities = new HashMap<>();
    private final Map<Boolean, String> byKind = new HashMap<>();
    private final Set<String> writable = new HashSet<>();

    RosterCheck(Settings settings, Report report) {
        this.settings = settings;
        this.report = report;
    }

    /** Reports, and returns the names of those that take writes. */
    Set<String> run(Roster roster, String master) {
        for (Roster.Member member : roster.members()) {
            new Visit(settings.backend(), member, "", report)
                    .make(settings.dns(), PROBLEM, (server, visit) -> inspect(member.name(), master, server, visit));
        }
        if (byKind.size() > 1) {
            report.add(
                    PROBLEM,
                    byKind.get(true) + " is MariaDB and " + byKind.get(false) + " is MySQL, and their GTIDs differ. A"
                            + " site's servers must be of one kind.",
                    List.of());
        }
        if (!byKind.isEmpty()) {
            checkPassword(byKind.containsKey(false) ? MYSQL_PASSWORD : MARIADB_PASSWORD);
        }
        return writable;
    }

    private void inspect(String name, String master, Server server, Visit visit) throws SQLException {
        byKind.putIfAbsent(server.isMariaDb(), name);
        if (!server.isReadOnly()) {
            writable.add(name);
        }
        if (Hosting.of(server).isManaged()) {
            visit.add(
                    PROBLEM,
                    "a managed service lets no agent steer its servers. Follow its name with backend.address instead.",
                    List.of());
            return;
        }
        if (!server.isMariaDb() && server.version().id() < OLDEST_MYSQL) {
            visit.add(PROBLEM, "an agent needs MySQL 8.0.26 or later. Upgrade it.", List.of());
            return;
        }
        checkIdentity(name, "server_id", "Give each its own in the option file, and restart it.", server, visit);
        checkIdentity(
                name,
                "server_uuid",
                "Stop the copy, remove auto.cnf from its data directory, and start it.",
                server,
                visit);
        checkLog(server, visit);
        checkDurability(server, visit);
        if (ElectionGrants.checkAgent(server, visit)) {
            new FenceCheck(server, visit).run();
        }
        // The master's turn comes with the links themselves.
        if (!name.equals(master) || !writable.contains(name)) {
            checkAsTarget(server, visit);
        }
    }

    private void checkIdentity(String name, String variable, String cure, Server server, Visit visit) {
        String value = server.variable(variable);
        String twin = value.isEmpty() ? null : identities.putIfAbsent(variable + "=" + value, name);
        if (twin != null) {
            visit.add(
                    PROBLEM,
                    variable + " is " + value + ", as at " + twin + ", so neither can replicate from the other. "
                            + cure,
                    List.of());
        } else if (value.equals("0")) {
            visit.add(PROBLEM, variable + " is 0, with which a server does not replicate. " + cure, List.of());
        }
    }

    private static void checkLog(Server server, Visit visit) {
        List<String> options = new ArrayList<>();
        if (!server.isOn("log_bin")) {
            options.add("log_bin");
        }
        String updates = server.isMariaDb() ? "log_slave_updates" : "log_replica_updates";
        if (!server.isOn(updates)) {
            options.add(updates + "=ON");
        }
        if (!server.isMariaDb() && !server.variable("gtid_mode").equals("ON")) {
            options.addAll(List.of("gtid_mode=ON", "enforce_gtid_consistency=ON"));
        }
        if (server.isOn("innodb_read_only")) {
            options.add("innodb_read_only=OFF");
        }
        if (options.isEmpty()) {
            visit.ok("it logs its own transactions and those that it replicates, with GTIDs");
        } else {
            visit.add(
                    PROBLEM,
                    "the others could not replicate from it by GTID. Put " + String.join(" and ", options)
                            + " in the server's option file, and restart it.",
                    List.of());
        }
    }

    private static void checkDurability(Server server, Visit visit) {
        Map<String, String> wanted = new TreeMap<>();
        if (!server.variable("sync_binlog").equals("1")) {
            wanted.put("sync_binlog", "1");
        }
        if (!List.of("1", "3").contains(server.variable("innodb_flush_log_at_trx_commit"))) {
            wanted.put("innodb_flush_log_at_trx_commit", "1");
        }
        if (!wanted.isEmpty()) {
            visit.add(
                    NOTE,
                    "a commit does not wait for the disk, so a crash while it is master with no replica can lose"
                            + " acknowledged writes.",
                    Remedy.set(server, wanted));
        }
    }

    private void checkAsTarget(Server server, Visit visit) throws SQLException {
        Set<Finding> findings = new LinkedHashSet<>();
        for (LinkSettings link : settings.links()) {
            findings.addAll(Preflight.target(server, link.tables()));
        }
        findings.forEach(finding -> visit.addUnlogged(server, "as master: " + finding.problem(), finding.fix()));
    }

    private void checkPassword(int longest) {
        try {
            if (settings.backend().password().read().getBytes(UTF_8).length > longest) {
                report.add(
                        PROBLEM,
                        "replicas log in as " + settings.backend().user() + ", and take no password of more than "
                                + longest + " bytes. Give the account a shorter one.",
                        List.of());
            }
        } catch (IOException failure) {
            report.add(PROBLEM, failure.getMessage() + ".", List.of());
        }
    }
}
