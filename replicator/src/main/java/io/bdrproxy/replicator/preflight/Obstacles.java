package io.bdrproxy.replicator.preflight;

import io.bdrproxy.cluster.server.Account;
import io.bdrproxy.cluster.server.Remedy;
import io.bdrproxy.cluster.server.Server;
import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.cluster.service.ServiceLogin;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.TableFilter;
import io.bdrproxy.replicator.table.Table;
import io.bdrproxy.replicator.table.Tables;
import io.bdrproxy.replicator.table.TriggerGuard;
import io.bdrproxy.replicator.write.Pipe;
import io.bdrproxy.replicator.write.ReplaySettings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The target's tables at whose first change a link would stop, judged as the link judges them. */
public final class Obstacles {
    private static final int MOST_FINDINGS = 10;

    private Obstacles() {}

    public static List<Finding> at(ServiceLogin target, String serviceUser, TableFilter filter) throws SQLException {
        try (Connection connection = target.getConnection()) {
            var server = new Server(connection);
            Account account = Account.of(server);
            boolean replays = mayReplay(server, account);
            var pipe = new Pipe(connection);
            var tables = new Tables(pipe, serviceUser);
            Map<String, String> settings = settingsToReplay(pipe);
            List<ObjectName> suspects = suspects(connection, filter, replays && settings.isEmpty());
            List<Finding> findings = new ArrayList<>();
            List<String> others = new ArrayList<>();
            List<String> triggered = new ArrayList<>();
            for (ObjectName name : suspects) {
                Optional<Table> table = tables.find(name);
                try {
                    if (table.isPresent()) {
                        table.get().requireWritable();
                    }
                } catch (Stop stop) {
                    if (findings.size() < MOST_FINDINGS) {
                        findings.add(unwritable(table.get(), stop, server));
                    } else {
                        others.add(name.toString());
                    }
                }
                table.filter(Table::firesTriggers).ifPresent(firing -> triggered.add(name.toString()));
            }
            if (!others.isEmpty()) {
                findings.add(new Finding("a link would also stop at " + Caveats.some(others) + ".", List.of()));
            }
            if (!replays) {
                findings.add(Caveats.grant(
                        account,
                        List.of(replayRight(server)),
                        "may not use BINLOG, " + stopsAt(triggered)
                                + ". On a managed service, give each trigger a body of the form "
                                + new TriggerGuard(serviceUser).around("<its body>")));
            } else if (!settings.isEmpty()) {
                findings.add(Finding.of(
                        "BINLOG cannot be used under this site's settings, " + stopsAt(triggered) + ".",
                        settings.containsKey(ReplaySettings.SKIPPED_ERRORS)
                                ? Remedy.restartWith(server, ReplaySettings.SKIPPED_ERRORS, "OFF")
                                : Remedy.set(server, settings)));
            }
            return findings;
        }
    }

    private static List<ObjectName> suspects(Connection connection, TableFilter filter, boolean replays)
            throws SQLException {
        Set<ObjectName> suspects = new LinkedHashSet<>();
        Inventory.read(connection, filter, "tables", "table_type, engine", row -> switch (row.getString("table_type")) {
                    case "VIEW", "SEQUENCE" -> false;
                    case "BASE TABLE" -> !"InnoDB".equals(row.getString("engine"));
                    default -> true;
                })
                .forEach((table, odd) -> {
                    if (odd.contains(true)) {
                        suspects.add(table);
                    }
                });
        if (!replays) {
            suspects.addAll(Queries.list(
                    connection,
                    "SELECT event_object_schema, event_object_table FROM information_schema.triggers ORDER BY 1, 2",
                    row -> new ObjectName(row.getString(1), row.getString(2))));
        }
        return suspects.stream().filter(filter::carriesRows).toList();
    }

    private static Finding unwritable(Table table, Stop stop, Server server) throws SQLException {
        boolean byEngine = !Queries.list(
                        server.connection(),
                        "SELECT 1 FROM information_schema.tables WHERE table_schema = ? AND table_name = ? AND engine <> 'InnoDB'",
                        row -> true,
                        table.name().schema(),
                        table.name().name())
                .isEmpty();
        return byEngine
                ? new Finding(
                        stop.getMessage() + ". To convert it, run at every site:",
                        List.of("ALTER TABLE " + table.name().quoted() + " ENGINE=InnoDB"))
                : new Finding(stop.getMessage() + ".", List.of());
    }

    private static boolean mayReplay(Server server, Account account) {
        return account.has(replayRight(server))
                || (!server.isMariaDb() && (account.has("SUPER") || account.has("BINLOG_ADMIN")));
    }

    private static String replayRight(Server server) {
        return server.isMariaDb() ? "BINLOG REPLAY" : "REPLICATION_APPLIER";
    }

    /** A link's session turns MariaDB's annotations off if it may, as this one has tried to. */
    private static Map<String, String> settingsToReplay(Pipe pipe) throws SQLException {
        ReplaySettings found = ReplaySettings.of(pipe);
        Map<String, String> settings = new HashMap<>(found.wrong());
        if (pipe.server().mariaDb() && found.logsStatements()) {
            settings.put("binlog_annotate_row_events", "OFF");
        }
        return settings;
    }

    private static String stopsAt(List<String> tables) {
        return "so a link would stop at " + (tables.isEmpty() ? "a table that gets a trigger" : Caveats.some(tables))
                + " rather than fire triggers twice";
    }
}
