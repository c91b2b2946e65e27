package io.bdrproxy.admin.check;

import static io.bdrproxy.admin.check.Report.Severity.NOTE;
import static io.bdrproxy.admin.check.Report.Severity.PROBLEM;

import io.bdrproxy.cluster.replication.Sessions;
import io.bdrproxy.cluster.server.Server;
import io.bdrproxy.replicator.preflight.Caveats;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Predicate;

/** Looks for ways in which a server could take writes, or seem to hold them, without its agent. */
final class FenceCheck {

    private final Server server;
    private final Visit visit;

    FenceCheck(Server server, Visit visit) {
        this.server = server;
        this.visit = visit;
    }

    void run() throws SQLException {
        List<String> atStart = onAtStart();
        List<String> semiSync =
                atStart.stream().filter(name -> name.startsWith("rpl_")).toList();
        if (!semiSync.isEmpty()) {
            visit.add(
                    PROBLEM,
                    "it starts with " + String.join(" and ", semiSync) + ", which hides from the agents that it has"
                            + " restarted and may have lost transactions. Take that out of the option file"
                            + (server.isMariaDb() ? "" : ", or RESET PERSIST it") + ", and restart the server.",
                    List.of());
        }
        // On MySQL the agent persists super_read_only, which holds for every account.
        if (!server.isMariaDb()) {
            return;
        }
        if (atStart.contains("read_only")) {
            visit.ok("it starts read-only");
        } else {
            visit.add(
                    NOTE,
                    "nothing shows that it starts read-only, and an agent cannot see to that on MariaDB. Make sure that"
                            + " its option file has read_only=ON under [mariadb], and not rpl_semi_sync_master_enabled.",
                    List.of());
        }
        Predicate<String> exempt = Sessions.exempt(server.connection());
        checkAccounts(exempt);
        checkEvents(exempt);
    }

    /** A server forgets where a value came from once it is set anew. */
    private List<String> onAtStart() throws SQLException {
        String configured = server.isMariaDb()
                ? "information_schema.SYSTEM_VARIABLES WHERE GLOBAL_VALUE_ORIGIN IN ('CONFIG', 'COMMAND-LINE')"
                : "performance_schema.variables_info WHERE VARIABLE_SOURCE NOT IN ('COMPILED', 'DYNAMIC')";
        return server.column("SELECT LOWER(VARIABLE_NAME) FROM " + configured + " ORDER BY 1").stream()
                .filter(name -> name.matches("read_only|rpl_semi_sync_(source|master)_enabled"))
                .filter(server::isOn)
                .toList();
    }

    private void checkAccounts(Predicate<String> exempt) throws SQLException {
        List<String> users =
                server.column("SELECT DISTINCT User FROM mysql.user WHERE is_role = 'N' ORDER BY 1").stream()
                        .filter(exempt.and(user -> !user.equals(visit.user())))
                        .toList();
        if (!users.isEmpty()) {
            visit.add(
                    NOTE,
                    "read_only does not stop " + Caveats.some(users)
                            + ". A fence cuts their sessions and the proxies refuse"
                            + " them, but they can still write directly. Give applications accounts with neither"
                            + " READ_ONLY ADMIN nor SUPER.",
                    List.of());
        }
    }

    private void checkEvents(Predicate<String> exempt) throws SQLException {
        if (!server.variable("event_scheduler").equals("ON")) {
            return;
        }
        List<String> events =
                server
                        .query("SELECT db, name, definer FROM mysql.event WHERE status = 'ENABLED' ORDER BY 1, 2")
                        .stream()
                        .filter(event -> exempt.test(event.get("definer").replaceFirst("@[^@]*$", "")))
                        .map(event -> event.get("db") + "." + event.get("name"))
                        .toList();
        if (!events.isEmpty()) {
            visit.add(
                    PROBLEM,
                    "read_only does not stop the events " + Caveats.some(events)
                            + ", so they would go on writing on a former"
                            + " master, which is then kept out. Give each a DEFINER with neither READ_ONLY ADMIN nor"
                            + " SUPER, or disable it.",
                    List.of());
        }
    }
}
