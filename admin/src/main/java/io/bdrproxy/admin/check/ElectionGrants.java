package io.bdrproxy.admin.check;

import io.bdrproxy.cluster.server.Account;
import io.bdrproxy.cluster.server.Server;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The least that an account needs on each server of a site with agents. */
final class ElectionGrants {
    /** Without SYSTEM_USER, a fence could not cut off an administrator's session. */
    private static final List<String> MYSQL = List.of(
            "RELOAD",
            "REPLICATION SLAVE",
            "REPLICATION CLIENT",
            "REPLICATION_SLAVE_ADMIN",
            "SYSTEM_VARIABLES_ADMIN",
            "PERSIST_RO_VARIABLES_ADMIN",
            "CONNECTION_ADMIN",
            "SYSTEM_USER");

    private static final List<String> MARIADB = List.of(
            "RELOAD",
            "REPLICATION SLAVE",
            "SLAVE MONITOR",
            "REPLICATION SLAVE ADMIN",
            "REPLICATION MASTER ADMIN",
            "READ_ONLY ADMIN",
            "BINLOG ADMIN",
            "CONNECTION ADMIN");

    private ElectionGrants() {}

    /** Reports, and returns whether the account has them all. Any server may become master, or be fenced by another's agent. */
    static boolean checkAgent(Server server, Visit visit) throws SQLException {
        Account account = Account.of(server);
        List<String> sql = new ArrayList<>(GrantCheck.missing(account));
        sql.addAll(missing(account, server.isMariaDb() ? MARIADB : MYSQL));
        if (!server.isMariaDb() && !hasPlugins(server) && !mayLoadPlugins(server, account)) {
            sql.add("GRANT INSERT ON mysql.plugin TO " + account);
        }
        return report(server, account, "an agent needs", sql, visit);
    }

    static void checkFollower(Server server, Visit visit) throws SQLException {
        Account account = Account.of(server);
        List<String> needed = List.of(server.isMariaDb() ? "SLAVE MONITOR" : "REPLICATION CLIENT");
        report(server, account, "show what a replica holds", missing(account, needed), visit);
    }

    private static List<String> missing(Account account, List<String> privileges) {
        List<String> lacked =
                privileges.stream().filter(privilege -> !account.has(privilege)).toList();
        return lacked.isEmpty() ? List.of() : List.of(account.grant(lacked));
    }

    private static boolean hasPlugins(Server server) {
        return Stream.of(List.of("source", "master"), List.of("replica", "slave"))
                .allMatch(names -> names.stream()
                        .anyMatch(name -> !server.variable("rpl_semi_sync_" + name + "_enabled")
                                .isEmpty()));
    }

    /** This answer counts grants on the table, and those of roles. */
    private static boolean mayLoadPlugins(Server server, Account account) throws SQLException {
        return account.has("SELECT", "mysql")
                && server.query("SHOW FULL COLUMNS FROM mysql.plugin").stream()
                        .allMatch(column -> column.get("privileges").contains("insert"));
    }

    private static boolean report(Server server, Account account, String purpose, List<String> sql, Visit visit) {
        if (account.user().isEmpty()) {
            visit.noAccount("the server took " + visit.user() + " for its anonymous account", account.host());
            return false;
        }
        if (sql.isEmpty()) {
            visit.ok(account + " has the grants that " + purpose);
        } else {
            visit.addUnlogged(
                    server,
                    account + " lacks grants that " + purpose + ". As an administrator there, run this in one session."
                            + " It stays out of the binlog, since a replica with a transaction of its own is kept out:",
                    sql);
        }
        return sql.isEmpty();
    }
}
