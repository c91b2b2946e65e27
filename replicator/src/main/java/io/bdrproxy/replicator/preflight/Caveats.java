package io.bdrproxy.replicator.preflight;

import static java.util.stream.Collectors.joining;

import io.bdrproxy.cluster.server.Account;
import io.bdrproxy.cluster.server.Remedy;
import io.bdrproxy.cluster.server.Server;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.replicator.TableFilter;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** What does not keep a link from starting, but could stop it or cost data later. */
public final class Caveats {
    private static final int MOST_NAMES = 10;
    private static final int MYSQL_SPLITS_DEFINER_RIGHTS = 80200;
    private static final String TRUST_FUNCTIONS = "log_bin_trust_function_creators";

    private Caveats() {}

    public static List<Finding> source(Server server, TableFilter filter) throws SQLException {
        List<Finding> findings = ofLog(server, Preflight.SOURCE);
        new LinkGrants(server, filter).toVerify(Preflight.SOURCE).ifPresent(findings::add);
        return findings;
    }

    /** The target's account must have what {@link Preflight#target} asks for. */
    public static List<Finding> target(Server server, TableFilter filter) throws SQLException {
        Account account = Account.of(server);
        List<Finding> findings = ofLog(server, Preflight.TARGET);
        var grants = new LinkGrants(server, filter);
        List<String> missing = grants.missingForNewSchemas();
        if (!missing.isEmpty()) {
            findings.add(grant(account, missing, "may write only to some schemas, so a link would stop at another"));
        }
        List<String> execute = grants.granting(List.of("EXECUTE"));
        if (!execute.isEmpty()) {
            findings.add(new Finding(
                    account
                            + " may not call stored functions, so a link would stop at a view that does. As an administrator, run:",
                    execute));
        }
        grants.toVerify(Preflight.TARGET).ifPresent(findings::add);
        List<String> definer = definerRights(server.version());
        if (!account.has("SUPER") && !definer.stream().allMatch(account::has)) {
            findings.add(grant(
                    account,
                    definer,
                    "may not create a view or a routine that has another DEFINER, so a link would stop at one"));
        }
        if (!server.isMariaDb() && !account.has("SYSTEM_USER")) {
            findings.add(
                    grant(
                            account,
                            List.of("SYSTEM_USER"),
                            "may not create or drop a view or a routine whose DEFINER is an account such as root, so a link would stop at one"));
        }
        if (!account.has("SUPER") && !server.isOn(TRUST_FUNCTIONS)) {
            findings.add(Finding.of(
                    TRUST_FUNCTIONS
                            + " is off, so a link would stop at CREATE FUNCTION, and coordinated DDL is refused.",
                    Remedy.set(server, Map.of(TRUST_FUNCTIONS, "ON"))));
        }
        return findings;
    }

    /** Counter tables and sequences, at either of two sites that both take writes. */
    public static Optional<Finding> ids(Connection target, Connection source, TableFilter filter) throws SQLException {
        Set<String> tables = new TreeSet<>(Preflight.idTables(target, filter));
        tables.addAll(Preflight.idTables(source, filter));
        return tables.isEmpty()
                ? Optional.empty()
                : Optional.of(new Finding(
                        "ids seem to come from " + some(tables) + ". Two sites would hand out the same ones, and the"
                                + " link would stop at the clash. Use AUTO_INCREMENT or UUIDs, or draw those ids at"
                                + " one site only.",
                        List.of()));
    }

    private static List<Finding> ofLog(Server server, String place) throws SQLException {
        List<Finding> findings = new ArrayList<>();
        if (!server.variable("sync_binlog").equals("1")) {
            findings.add(Finding.of(
                    "sync_binlog is " + server.variable("sync_binlog") + " at " + place + ", so a crash of its machine"
                            + " can lose the end of the binlog, and the sites would then differ.",
                    Remedy.set(server, Map.of("sync_binlog", "1"))));
        }
        LogSettings.unloggedReplication(server, place, "so no link can use the server once it has been a replica.")
                .ifPresent(findings::add);
        LogSettings.alteredReplication(server, place).ifPresent(findings::add);
        Retention.shortfall(server, place).ifPresent(findings::add);
        return findings;
    }

    private static List<String> definerRights(ServerVersion server) {
        if (server.mariaDb()) {
            return List.of("SET USER");
        }
        return server.id() < MYSQL_SPLITS_DEFINER_RIGHTS
                ? List.of("SET_USER_ID")
                : List.of("SET_ANY_DEFINER", "ALLOW_NONEXISTENT_DEFINER");
    }

    static Finding grant(Account account, List<String> privileges, String limit) {
        return new Finding(
                account + " " + limit + ". Where the server allows it, run as an administrator:",
                List.of(account.grant(privileges)));
    }

    /** The first few, for a message. */
    public static String some(Collection<String> names) {
        return names.stream().limit(MOST_NAMES).collect(joining(", "))
                + (names.size() > MOST_NAMES ? " and " + (names.size() - MOST_NAMES) + " more" : "");
    }
}
