package io.bdrproxy.admin.check;

import static io.bdrproxy.admin.check.Report.Severity.PROBLEM;

import io.bdrproxy.admin.check.Report.Severity;
import io.bdrproxy.cluster.dns.DnsSettings;
import io.bdrproxy.cluster.election.Roster;
import io.bdrproxy.cluster.replication.Probe;
import io.bdrproxy.cluster.server.Account;
import io.bdrproxy.cluster.server.Remedy;
import io.bdrproxy.cluster.server.Server;
import io.bdrproxy.cluster.service.BackendSettings;
import io.bdrproxy.cluster.service.ServiceLogin;
import java.net.InetSocketAddress;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A login at one server of the cluster document. Each finding begins with the server's name. */
final class Visit {
    /** What to look at there. */
    interface Inspection {
        void run(Server server, Visit visit) throws SQLException;
    }

    private final BackendSettings account;
    private final String name;
    private final String prefix;
    private final Report report;

    Visit(BackendSettings account, Roster.Member member, String prefix, Report report) {
        this.account = new BackendSettings(member.address(), account.user(), account.password(), account.tls());
        this.name = member.name();
        this.prefix = prefix + name + ": ";
        this.report = report;
    }

    /** Logs in and inspects. The severity is that of a server that does not answer. */
    void make(DnsSettings dns, Severity ifSilent, Inspection inspection) {
        try (var probe = new Probe(account, account.address(), dns)) {
            InetSocketAddress address = probe.resolve();
            try (Connection connection = new ServiceLogin(account, address).getConnection()) {
                var server = new Server(connection);
                if (Check.greet(prefix, account, "tls.ca", address, server, report)) {
                    inspection.run(server, this);
                }
            }
        } catch (SQLException failure) {
            String cannot = Check.cannotUse(account, failure);
            if (Check.isNoSuchLogin(failure)) {
                noAccount(cannot, "%");
            } else {
                add(
                        failure.getErrorCode() > 0 ? PROBLEM : ifSilent,
                        cannot + ". " + Check.advice(account, "its ", failure),
                        List.of());
            }
        }
    }

    void noAccount(String cause, String host) {
        report.add(
                PROBLEM,
                prefix + cause + ". If the account exists, correct its password in the settings. If not, run this as"
                        + " an administrator at " + name + ", with that password in place of <password> and with"
                        + " MySQL's super_read_only off meanwhile, then check again:",
                unlogged(List.of(GrantCheck.creation(Account.absent(account.user(), host)))));
    }

    String user() {
        return account.user();
    }

    void ok(String text) {
        report.ok(prefix + text);
    }

    void add(Severity severity, String text, List<String> sql) {
        report.add(severity, prefix + text, sql);
    }

    void add(Severity severity, String text, Remedy remedy) {
        add(severity, text + " " + remedy.advice(), remedy.sql());
    }

    /** For SQL that would be logged. A replica that has a transaction of its own is kept out. */
    void addUnlogged(Server server, String text, List<String> sql) {
        List<String> all = new ArrayList<>(unlogged(sql));
        if (server.isOn("super_read_only")) {
            all.addFirst("SET GLOBAL super_read_only = OFF");
            all.addLast("SET GLOBAL super_read_only = ON");
        }
        add(PROBLEM, text, sql.isEmpty() ? sql : all);
    }

    private static List<String> unlogged(List<String> sql) {
        List<String> all = new ArrayList<>(sql);
        all.addFirst("SET sql_log_bin = 0");
        all.addLast("SET sql_log_bin = 1");
        return all;
    }
}
