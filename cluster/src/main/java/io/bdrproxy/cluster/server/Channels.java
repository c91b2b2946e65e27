package io.bdrproxy.cluster.server;

import io.bdrproxy.cluster.server.Server.Row;
import io.bdrproxy.policy.ddl.ObjectName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** How MySQL and MariaDB each show their replication channels, and take a filter. */
public sealed interface Channels {
    int SYNTAX_ERROR = 1064;
    int NEEDS_PRIVILEGE = 1227;

    static Channels of(Server server) {
        return server.isMariaDb() ? new MariaDb(server) : new MySql(server);
    }

    Visible read() throws SQLException;

    /** The statements that make these the channel's patterns of tables to ignore. */
    List<String> ignore(String channel, List<String> patterns);

    /** The statements that end the channel for good: one that is only stopped starts again with the server. */
    List<String> remove(String channel);

    /** The line of the option file that keeps one such pattern across a restart. */
    String option(String channel, String pattern);

    /**
     * What the account can see of the channels.
     *
     * @param unread the running channels whose filters it cannot see
     * @param blindSpot a sentence that says why not
     */
    record Visible(List<Channel> channels, List<String> unread, String blindSpot) {}

    /** The rows of a statement that shows the replicas' status, unless the account lacks the privilege. */
    private static Optional<List<Row>> status(Server server, String statement) throws SQLException {
        try {
            return Optional.of(server.query(statement));
        } catch (SQLException failure) {
            // Releases before MySQL 8.0.22 do not know the word REPLICA.
            if (failure.getErrorCode() == NEEDS_PRIVILEGE || failure.getErrorCode() == SYNTAX_ERROR) {
                return Optional.empty();
            }
            throw failure;
        }
    }

    private static Channel channel(
            String name, boolean running, String origin, String received, UnaryOperator<String> filter) {
        return new Channel(
                name,
                running,
                origin,
                received,
                Channel.FILTERS.stream().collect(Collectors.toMap(key -> key, filter)));
    }

    /** A string literal. A backslash before a wildcard is left single, which reads alike in every sql_mode. */
    private static String literal(String text) {
        return "'" + text.replace("'", "''").replaceAll("\\\\(?![_%])", "\\\\\\\\") + "'";
    }

    record MySql(Server server) implements Channels {
        @Override
        public Visible read() throws SQLException {
            Optional<List<Row>> status = status(server, "SHOW REPLICA STATUS");
            List<Channel> all = status.isPresent()
                    ? status.get().stream()
                            .map(row -> channel(
                                    row.get("channel_name"),
                                    row.get("replica_sql_running").equals("Yes"),
                                    row.get("source_uuid"),
                                    row.get("retrieved_gtid_set"),
                                    row::get))
                            .toList()
                    : mayReadPerformanceSchema() ? fromPerformanceSchema() : List.of();
            // A replication group is one site, whose members must all have its _bdr.
            List<Channel> channels = all.stream()
                    .filter(channel -> !channel.name().startsWith("group_replication_"))
                    .toList();
            if (status.isPresent() || server.isOn("performance_schema")) {
                return new Visible(channels, List.of(), "");
            }
            return new Visible(
                    List.of(),
                    channels.stream()
                            .filter(Channel::running)
                            .map(Channel::name)
                            .toList(),
                    "With performance_schema off, this account needs REPLICATION CLIENT to see its filters.");
        }

        /** An account with neither right has that reported as a missing grant. */
        private boolean mayReadPerformanceSchema() throws SQLException {
            return Account.of(server).has("SELECT", "performance_schema");
        }

        /** These tables need only SELECT. With performance_schema off they show the channels, but no filter. */
        private List<Channel> fromPerformanceSchema() throws SQLException {
            List<Row> filters = server.query("SELECT * FROM performance_schema.replication_applier_filters");
            List<Channel> channels = new ArrayList<>();
            for (Row row : server.query("""
                    SELECT channel_name, applier.service_state, source_uuid, received_transaction_set
                    FROM performance_schema.replication_applier_status applier
                    LEFT JOIN performance_schema.replication_connection_status USING (channel_name)""")) {
                String name = row.get("channel_name");
                Map<String, String> rules = filters.stream()
                        .filter(filter -> filter.get("channel_name").equals(name))
                        .collect(Collectors.toMap(
                                filter -> filter.get("filter_name").toLowerCase(Locale.ROOT),
                                filter -> filter.get("filter_rule")));
                channels.add(new Channel(
                        name,
                        row.get("service_state").equals("ON"),
                        row.get("source_uuid"),
                        row.get("received_transaction_set"),
                        rules));
            }
            return channels;
        }

        @Override
        public List<String> ignore(String channel, List<String> patterns) {
            String suffix = " FOR CHANNEL " + literal(channel);
            String list = patterns.stream().map(Channels::literal).collect(Collectors.joining(", "));
            return List.of(
                    "STOP REPLICA SQL_THREAD" + suffix,
                    "CHANGE REPLICATION FILTER REPLICATE_WILD_IGNORE_TABLE = (" + list + ")" + suffix,
                    "START REPLICA SQL_THREAD" + suffix);
        }

        @Override
        public List<String> remove(String channel) {
            String suffix = " FOR CHANNEL " + literal(channel);
            return List.of("STOP REPLICA" + suffix, "RESET REPLICA ALL" + suffix);
        }

        @Override
        public String option(String channel, String pattern) {
            return "replicate-wild-ignore-table=" + channel + ":" + pattern;
        }
    }

    record MariaDb(Server server) implements Channels {
        @Override
        public Visible read() throws SQLException {
            Optional<List<Row>> status = status(server, "SHOW ALL SLAVES STATUS");
            if (status.isPresent()) {
                List<Channel> channels = status.get().stream()
                        .map(row -> channel(
                                row.get("connection_name"),
                                row.get("slave_sql_running").equals("Yes"),
                                row.get("master_server_id").replaceFirst("^0$", ""),
                                row.get("gtid_io_pos"),
                                row::get))
                        .toList();
                return new Visible(channels, List.of(), "");
            }
            // The default channel still shows in the variables, and the others in a count.
            List<Channel> channels = server.status("Slave_running").equals("ON")
                    ? List.of(channel("", true, "", "", server::variable))
                    : List.of();
            boolean others = !server.status("Slaves_running").equals(String.valueOf(channels.size()));
            return new Visible(
                    channels,
                    others ? List.of("") : List.of(),
                    "This account needs SLAVE MONITOR to see its name and filters; if it has a name, SET"
                            + " default_master_connection to that first.");
        }

        @Override
        public List<String> ignore(String channel, List<String> patterns) {
            String name = channel.isEmpty() ? "" : " " + literal(channel);
            String prefix = channel.isEmpty() ? "" : ObjectName.quote(channel) + ".";
            return List.of(
                    "STOP SLAVE" + name,
                    "SET GLOBAL " + prefix + Channel.WILD_IGNORE + " = " + literal(String.join(",", patterns)),
                    "START SLAVE" + name);
        }

        @Override
        public List<String> remove(String channel) {
            return List.of("STOP SLAVE " + literal(channel), "RESET SLAVE " + literal(channel) + " ALL");
        }

        @Override
        public String option(String channel, String pattern) {
            return (channel.isEmpty() ? "" : channel + ".") + "replicate-wild-ignore-table=" + pattern;
        }
    }
}
