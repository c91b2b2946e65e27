package io.bdrproxy.admin.check;

import io.bdrproxy.admin.check.Server.Row;
import io.bdrproxy.policy.ddl.ObjectName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** How MySQL and MariaDB each show their replication channels, and take a filter. */
sealed interface Channels {
    static Channels of(Server server) {
        return server.isMariaDb() ? new MariaDb(server) : new MySql(server);
    }

    Visible read() throws SQLException;

    /** The statements that make these the channel's patterns of tables to ignore. */
    List<String> ignore(String channel, List<String> patterns);

    /** The line of the option file that keeps one such pattern across a restart. */
    String option(String channel, String pattern);

    /**
     * The channels that the account can see.
     *
     * @param complete false if others are running
     */
    record Visible(List<Channel> channels, boolean complete) {}

    /** A string literal. A backslash before a wildcard is left single, which reads alike in every sql_mode. */
    private static String literal(String text) {
        return "'" + text.replace("'", "''").replaceAll("\\\\(?![_%])", "\\\\\\\\") + "'";
    }

    /** These tables need only SELECT, and are filled even with performance_schema off. */
    record MySql(Server server) implements Channels {
        @Override
        public Visible read() throws SQLException {
            List<Row> filters = server.query("SELECT * FROM performance_schema.replication_applier_filters");
            List<Channel> channels = new ArrayList<>();
            for (Row row : server.query("SELECT * FROM performance_schema.replication_applier_status")) {
                String name = row.get("channel_name");
                Map<String, String> rules = filters.stream()
                        .filter(filter -> filter.get("channel_name").equals(name))
                        .collect(Collectors.toMap(
                                filter -> filter.get("filter_name").toLowerCase(Locale.ROOT),
                                filter -> filter.get("filter_rule")));
                // A replication group is one site, whose members must all have its _bdr.
                if (!name.startsWith("group_replication_")) {
                    channels.add(new Channel(name, row.get("service_state").equals("ON"), rules));
                }
            }
            return new Visible(channels, true);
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
        public String option(String channel, String pattern) {
            return "replicate-wild-ignore-table=" + channel + ":" + pattern;
        }
    }

    record MariaDb(Server server) implements Channels {
        private static final int NEEDS_PRIVILEGE = 1227;

        @Override
        public Visible read() throws SQLException {
            try {
                List<Channel> channels = server.query("SHOW ALL SLAVES STATUS").stream()
                        .map(row -> channel(
                                row.get("connection_name"),
                                row.get("slave_sql_running").equals("Yes"),
                                row::get))
                        .toList();
                return new Visible(channels, true);
            } catch (SQLException failure) {
                if (failure.getErrorCode() != NEEDS_PRIVILEGE) {
                    throw failure;
                }
            }
            // Without SLAVE MONITOR, the default channel still shows in the variables, and the others in a count.
            List<Channel> channels = server.status("Slave_running").equals("ON")
                    ? List.of(channel("", true, server::variable))
                    : List.of();
            return new Visible(channels, server.status("Slaves_running").equals(String.valueOf(channels.size())));
        }

        private static Channel channel(String name, boolean running, UnaryOperator<String> filter) {
            return new Channel(name, running, Channel.FILTERS.stream().collect(Collectors.toMap(key -> key, filter)));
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
        public String option(String channel, String pattern) {
            return (channel.isEmpty() ? "" : channel + ".") + "replicate-wild-ignore-table=" + pattern;
        }
    }
}
