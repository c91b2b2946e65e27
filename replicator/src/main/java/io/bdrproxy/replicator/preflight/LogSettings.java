package io.bdrproxy.replicator.preflight;

import io.bdrproxy.cluster.server.Channel;
import io.bdrproxy.cluster.server.Channels;
import io.bdrproxy.cluster.server.Remedy;
import io.bdrproxy.cluster.server.Server;
import io.bdrproxy.cluster.site.SiteSchema;
import io.bdrproxy.replicator.TableFilter;
import io.bdrproxy.replicator.binlog.Offset;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What one server's binlog must hold. */
final class LogSettings {
    private static final List<String> GTID_MODES = List.of("OFF", "OFF_PERMISSIVE", "ON_PERMISSIVE", "ON");
    private static final String RECONNECT = " Sessions keep the old value until they reconnect.";

    private final Server server;
    private final String place;
    private final List<Finding> findings = new ArrayList<>();

    LogSettings(Server server, String place) {
        this.server = server;
        this.place = place;
    }

    List<Finding> problems(TableFilter filter) throws SQLException {
        if (!server.isOn("log_bin")) {
            findings.add(new Finding(
                    "log_bin is off at " + place + ". Put log_bin in the server's option file and restart it; on a"
                            + " managed service, turn on automated backups or binary logging.",
                    List.of()));
        }
        require("binlog_format", "ROW", "a link carries rows, not statements." + RECONNECT);
        require("binlog_row_image", "FULL", "a link needs whole rows." + RECONNECT);
        require("binlog_row_metadata", "FULL", "a link needs the names of columns.");
        require("binlog_row_value_options", "", "a link needs whole JSON values." + RECONNECT);
        checkGtids();
        Channels.Visible channels = Channels.of(server).read();
        if (!channels.unread().isEmpty() || channels.channels().stream().anyMatch(Channel::running)) {
            unloggedReplication(server, place, "so what it replicates is missing from its binlog.")
                    .ifPresent(findings::add);
            alteredReplication(server, place).ifPresent(findings::add);
        }
        checkFilter(filter);
        return findings;
    }

    static Optional<Finding> unloggedReplication(Server server, String place, String consequence) {
        String variable =
                server.variable("log_replica_updates").isEmpty() ? "log_slave_updates" : "log_replica_updates";
        return server.isOn(variable)
                ? Optional.empty()
                : Optional.of(Finding.of(
                        variable + " is off at " + place + ", " + consequence,
                        Remedy.restartWith(server, variable, "ON")));
    }

    /** Versions are counted from the order and the times in a site's log, so all its servers must log the same. */
    static Optional<Finding> alteredReplication(Server server, String place) {
        String consequence = ", and links that read it could settle a conflict differently from the others.";
        if (server.variable("secure_timestamp").equals("YES")) {
            return Optional.of(Finding.of(
                    "secure_timestamp is YES at " + place + ", so as a replica it logs other times than its master"
                            + consequence,
                    Remedy.restartWith(server, "secure_timestamp", "REPLICATION")));
        }
        if (server.variable("gtid_binlog_pos").contains(",")
                && !server.variable("slave_parallel_threads").equals("0")
                && !server.variable("slave_parallel_mode").equals("none")) {
            return Optional.of(Finding.of(
                    "the binlog at " + place
                            + " has several GTID domains and slave_parallel_threads is set, so as a replica it logs in another order than its master"
                            + consequence,
                    Remedy.restartWith(server, "slave_parallel_threads", "0")));
        }
        String prefix = server.variable("replica_preserve_commit_order").isEmpty() ? "slave" : "replica";
        String order = prefix + "_preserve_commit_order";
        boolean reorders = server.variable(order).equals("OFF")
                && !List.of("0", "1").contains(server.variable(prefix + "_parallel_workers"));
        return reorders
                ? Optional.of(Finding.of(
                        order + " is off at " + place + ", so as a replica it logs in another order than its master"
                                + consequence,
                        Remedy.restartWith(server, order, "ON")))
                : Optional.empty();
    }

    private void require(String variable, String wanted, String reason) {
        String value = server.variable(variable);
        if (!value.equals(wanted)) {
            findings.add(Finding.of(
                    variable + " is " + value + " at " + place + ", and " + reason,
                    Remedy.set(server, Map.of(variable, wanted))));
        }
    }

    /** MariaDB always has them. MySQL's mode moves one step at a time. */
    private void checkGtids() {
        String mode = server.variable("gtid_mode");
        if (server.isMariaDb() || mode.equals("ON")) {
            return;
        }
        Remedy remedy = Remedy.set(server, Map.of("enforce_gtid_consistency", "ON", "gtid_mode", "ON"));
        List<String> sql = new ArrayList<>(remedy.sql());
        if (!sql.isEmpty()) {
            sql.addAll(
                    1,
                    GTID_MODES.subList(GTID_MODES.indexOf(mode) + 1, GTID_MODES.size() - 1).stream()
                            .map(step -> "SET GLOBAL gtid_mode = " + step)
                            .toList());
        }
        findings.add(new Finding(
                "gtid_mode is " + mode + " at " + place + ", and a link keeps its place by GTID. Take each step on"
                        + " every server of that site, and let its replicas catch up, before the next. "
                        + remedy.advice(),
                sql));
    }

    /** DDL is filtered by the session's default schema, so any list of schemas to log can lose some. */
    private void checkFilter(TableFilter filter) throws SQLException {
        List<Server.Row> status;
        try {
            status = server.query(Offset.query(server.version()));
        } catch (SQLException failure) {
            if (failure.getErrorCode() == Channels.NEEDS_PRIVILEGE) {
                // The missing grant is a finding of its own.
                return;
            }
            throw failure;
        }
        for (Server.Row row : status) {
            if (!row.get("binlog_do_db").isEmpty()) {
                reportFilter("binlog_do_db", "logs only " + row.get("binlog_do_db") + ", and only DDL sent from there");
            }
            List<String> hidden = Stream.of(row.get("binlog_ignore_db").split(",", -1))
                    .filter(schema ->
                            schema.equals(SiteSchema.NAME) || (!schema.isEmpty() && filter.carriesSchema(schema)))
                    .toList();
            if (!hidden.isEmpty()) {
                reportFilter("binlog_ignore_db", "hides " + String.join(", ", hidden));
            }
        }
    }

    private void reportFilter(String option, String effect) {
        findings.add(new Finding(
                option + " at " + place + " " + effect + ". A link needs every change to _bdr and to the schemas that"
                        + " it carries. Take " + option + " out of the server's option file, and restart it.",
                List.of()));
    }
}
