package io.bdrproxy.admin.check;

import static io.bdrproxy.admin.check.Report.Severity.NOTE;
import static io.bdrproxy.admin.check.Report.Severity.PROBLEM;

import io.bdrproxy.admin.check.Report.Severity;
import io.bdrproxy.admin.config.Settings;
import io.bdrproxy.cluster.server.Remedy;
import io.bdrproxy.cluster.server.Server;
import io.bdrproxy.proxy.server.ProxySettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Checks the server's global settings. */
final class VariableCheck {
    private final Server server;
    private final Report report;

    VariableCheck(Server server, Report report) {
        this.server = server;
        this.report = report;
    }

    void run(Settings settings) {
        checkWritable(settings.backend().address().isElected());
        // Links ask more of the binlog, and have a check of their own.
        if (settings.links().isEmpty()) {
            checkBinlog();
        }
        ProxySettings proxy = settings.proxy();
        if (proxy != null) {
            checkConnectTimeout(proxy.loginTimeout());
        }
    }

    /** No SQL is offered: making a replica writable is how sites come to differ. */
    private void checkWritable(boolean elected) {
        for (String variable : List.of("read_only", "innodb_read_only")) {
            if (server.isOn(variable)) {
                report.add(
                        PROBLEM,
                        variable + " is on, so the role and the stamps cannot be written. "
                                + (elected ? "Consul must name" : "Point backend.address at")
                                + " the site's writable server.",
                        List.of());
                return;
            }
        }
    }

    private void checkBinlog() {
        if (!server.isOn("log_bin")) {
            report.add(
                    NOTE,
                    "log_bin is off. The proxy works, but this site's changes cannot be shipped to another. Put"
                            + " log_bin and binlog_format=ROW in the server's option file and restart it; on a"
                            + " managed service, turn on automated backups or binary logging.",
                    List.of());
        } else if (!server.variable("binlog_format").equals("ROW")) {
            reportSetting(
                    NOTE,
                    "binlog_format is " + server.variable("binlog_format") + ". The proxy works, but replaying"
                            + " statements at another site can give other rows.",
                    "binlog_format",
                    "ROW");
        } else {
            report.ok("the binlog is on, in ROW format");
        }
    }

    private void checkConnectTimeout(Duration loginTimeout) {
        Duration connectTimeout = Duration.ofSeconds(Long.parseLong(server.variable("connect_timeout")));
        String ours =
                loginTimeout.toMillisPart() == 0 ? loginTimeout.toSeconds() + "s" : loginTimeout.toMillis() + "ms";
        String both = "connect_timeout (" + connectTimeout.toSeconds() + "s) is %s limits.login_timeout (" + ours + ")";
        if (connectTimeout.compareTo(loginTimeout) > 0) {
            report.ok(both.formatted("above"));
            return;
        }
        reportSetting(
                PROBLEM,
                both.formatted("not above") + ", so clients that stall in their login can get the proxy's address"
                        + " blocked. Lower limits.login_timeout, or raise connect_timeout.",
                "connect_timeout",
                String.valueOf(loginTimeout.toSeconds() + 2));
    }

    private void reportSetting(Severity severity, String finding, String variable, String value) {
        Remedy remedy = Remedy.set(server, Map.of(variable, value));
        report.add(severity, finding + " " + remedy.advice(), remedy.sql());
    }
}
