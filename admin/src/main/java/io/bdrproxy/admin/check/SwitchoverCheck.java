package io.bdrproxy.admin.check;

import static io.bdrproxy.admin.check.Report.Severity.NOTE;
import static io.bdrproxy.admin.check.Report.Severity.PROBLEM;

import io.bdrproxy.admin.config.Settings;
import io.bdrproxy.cluster.server.Server;
import io.bdrproxy.cluster.service.BackendSettings;
import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.cluster.service.ServiceLogin;
import io.bdrproxy.proxy.server.ProxySettings;
import java.net.InetSocketAddress;
import java.sql.SQLException;
import java.util.List;
import java.util.TreeMap;

/** Checks what following the backend's name needs. */
final class SwitchoverCheck {
    private SwitchoverCheck() {}

    static void run(Settings settings, InetSocketAddress address, Server server, Report report) {
        BackendSettings backend = settings.backend();
        boolean named = backend.address().literal().isEmpty();
        if (named
                && !(server.isMariaDb()
                        ? server.isOn("log_bin")
                        : server.variable("gtid_mode").equals("ON"))) {
            report.add(
                    NOTE,
                    (server.isMariaDb() ? "log_bin" : "gtid_mode") + " is not ON, so there are no GTIDs. When the name"
                            + " moves, the proxy follows it without knowing whether the new server has every"
                            + " transaction.",
                    List.of());
        }
        ProxySettings proxy = settings.proxy();
        if (proxy == null) {
            return;
        }
        if (named == proxy.accounts().isEmpty()) {
            report.add(
                    NOTE,
                    named
                            ? "accounts is not set, so when the name moves, sessions are closed instead of moved."
                            : "accounts has no effect, since backend.address is an IP address, which never moves.",
                    List.of());
        }
        new TreeMap<>(proxy.accounts()).forEach((user, password) -> {
            try {
                new ServiceLogin(new BackendSettings(backend.address(), user, password, backend.tls()), address)
                        .tryLogin();
                report.ok(user + " can log in with the password in accounts");
            } catch (SQLException failure) {
                report.add(
                        PROBLEM,
                        user + " cannot log in with the password in accounts, so its sessions cannot move: "
                                + Queries.describe(failure),
                        List.of());
            }
        });
    }
}
