package io.bdrproxy.admin.check;

import static io.bdrproxy.admin.check.Report.Severity.PROBLEM;

import io.bdrproxy.cluster.service.Grants;
import io.bdrproxy.cluster.service.NamePattern;
import io.bdrproxy.policy.ddl.ObjectName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Compares the service account's grants with the least that a proxy needs. */
final class GrantCheck {
    private static final List<String> GLOBAL = List.of("SELECT", "PROCESS");
    private static final List<String> ON_STATE = List.of(
            "SELECT", "INSERT", "UPDATE", "DELETE", "CREATE", "ALTER", "INDEX", "DROP", "CREATE TEMPORARY TABLES");

    /** Managed services revoke these from everyone, and DDL on them is not judged. */
    private static final Set<String> SYSTEM_SCHEMAS = Set.of("mysql", "sys");

    private GrantCheck() {}

    /** Reports, and returns whether the account may read what the later checks need. */
    static boolean run(Server server, String user, Report report) throws SQLException {
        String current = server.column("SELECT CURRENT_USER()").getFirst();
        String name = current.substring(0, current.lastIndexOf('@'));
        String host = current.substring(name.length() + 1);
        if (name.isEmpty()) {
            reportNoAccount("the server took " + user + " for its anonymous account", user, host, report);
            return false;
        }
        String account = account(name, host);
        Grants grants = Grants.parse(server.column("SHOW GRANTS"));
        boolean wildcards = !server.isOn("partial_revokes");
        List<String> sql = new ArrayList<>();
        if (!GLOBAL.stream().allMatch(grants::hasGlobal)) {
            sql.add(grant(GLOBAL, "*", account));
        }
        List<String> hidden = grants.revoked().keySet().stream()
                .filter(schema -> !SYSTEM_SCHEMAS.contains(schema) && !grants.hasOnSchema(schema, "SELECT", wildcards))
                .sorted()
                .toList();
        hidden.forEach(schema -> sql.add(grant(List.of("SELECT"), ObjectName.quote(schema), account)));
        if (!ON_STATE.stream().allMatch(privilege -> grants.hasOnSchema(StateCheck.SCHEMA, privilege, wildcards))) {
            sql.add(grantOnState(account, wildcards));
        }
        if (sql.isEmpty()) {
            report.ok(account + " has the grants that it needs");
        } else {
            report.add(PROBLEM, account + " lacks grants. As an administrator, run:", sql);
        }
        return grants.hasOnSchema(StateCheck.SCHEMA, "SELECT", wildcards) && grants.hasGlobal("SELECT");
    }

    static void reportNoAccount(String cause, String user, String host, Report report) {
        String account = account(user, host);
        report.add(
                PROBLEM,
                cause + ". If the account exists, correct its password in the settings. If not, run this as an"
                        + " administrator, with that password in place of <password>, then check again:",
                List.of(
                        "CREATE USER " + account + " IDENTIFIED BY '<password>'",
                        grant(GLOBAL, "*", account),
                        grantOnState(account, true)));
    }

    /** Unescaped, the name would also match such schemas as {@code abdr}; under partial_revokes only it matches. */
    private static String grantOnState(String account, boolean wildcards) {
        String schema = wildcards ? NamePattern.literal(StateCheck.SCHEMA) : StateCheck.SCHEMA;
        return grant(ON_STATE, ObjectName.quote(schema), account);
    }

    private static String grant(List<String> privileges, String schema, String account) {
        return "GRANT " + String.join(", ", privileges) + " ON " + schema + ".* TO " + account;
    }

    private static String account(String user, String host) {
        return quote(user) + "@" + quote(host);
    }

    /** The familiar quotes where they are safe, and otherwise those that read alike in every sql_mode. */
    private static String quote(String name) {
        return name.contains("'") || name.contains("\\") ? ObjectName.quote(name) : "'" + name + "'";
    }
}
