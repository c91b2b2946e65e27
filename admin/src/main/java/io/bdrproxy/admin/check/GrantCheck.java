package io.bdrproxy.admin.check;

import static io.bdrproxy.admin.check.Report.Severity.PROBLEM;

import io.bdrproxy.cluster.server.Account;
import io.bdrproxy.cluster.server.Server;
import io.bdrproxy.cluster.site.SiteSchema;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Compares the service account's grants with the least that a proxy needs. */
final class GrantCheck {
    private static final List<String> GLOBAL = List.of("SELECT", "PROCESS");
    private static final List<String> ON_STATE = List.of(
            "SELECT", "INSERT", "UPDATE", "DELETE", "CREATE", "ALTER", "INDEX", "DROP", "CREATE TEMPORARY TABLES");

    private GrantCheck() {}

    /** Reports, and returns whether the account may read what the later checks need. */
    static boolean run(Server server, String user, Report report) throws SQLException {
        Account account = Account.of(server);
        if (account.user().isEmpty()) {
            reportNoAccount("the server took " + user + " for its anonymous account", user, account.host(), report);
            return false;
        }
        List<String> sql = missing(account);
        if (sql.isEmpty()) {
            report.ok(account + " has the grants that a proxy needs");
        } else {
            report.add(PROBLEM, account + " lacks grants. As an administrator, run:", sql);
        }
        return account.has("SELECT", SiteSchema.NAME) && account.has("SELECT");
    }

    static List<String> missing(Account account) {
        List<String> sql = new ArrayList<>();
        if (!GLOBAL.stream().allMatch(account::has)) {
            sql.add(account.grant(GLOBAL));
        }
        account.revokedSchemas().stream()
                .filter(schema -> !account.has("SELECT", schema))
                .forEach(schema -> sql.add(account.grant(List.of("SELECT"), schema)));
        if (!ON_STATE.stream().allMatch(privilege -> account.has(privilege, SiteSchema.NAME))) {
            sql.add(account.grant(ON_STATE, SiteSchema.NAME));
        }
        return sql;
    }

    static String creation(Account account) {
        return "CREATE USER " + account + " IDENTIFIED BY '<password>'";
    }

    static void reportNoAccount(String cause, String user, String host, Report report) {
        Account account = Account.absent(user, host);
        reportNoAccount(
                cause, "", account, List.of(account.grant(GLOBAL), account.grant(ON_STATE, SiteSchema.NAME)), report);
    }

    static void reportNoAccount(String cause, String place, Account account, List<String> grants, Report report) {
        List<String> sql = new ArrayList<>(List.of(creation(account)));
        sql.addAll(grants);
        report.add(
                PROBLEM,
                cause + ". If the account exists, correct its password in the settings. If not, run this as an"
                        + " administrator" + place + ", with that password in place of <password>, then check again:",
                sql);
    }
}
