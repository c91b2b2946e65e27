package io.bdrproxy.cluster.replication;

import static java.util.stream.Collectors.joining;

import io.bdrproxy.cluster.election.Replication;
import io.bdrproxy.cluster.server.Server;
import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.service.BackendSettings;
import io.bdrproxy.cluster.service.Queries;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;

/** Changes one server's part in its site, on the connection on which it was last looked at. */
public final class Steering {
    /** Stopping a replica waits for the transaction that it is applying. */
    private static final Duration SLOW = Duration.ofSeconds(30);

    private static final Duration TIME_TO_MOVE = Duration.ofSeconds(1);

    private final Probe probe;
    private final Connection server;
    private final Flavor flavor;

    public Steering(Probe probe) throws SQLException {
        this.probe = probe;
        this.server = probe.connection();
        this.flavor = Flavor.of(server);
    }

    /** Loads the plugins, and sees to it that the server will start read-only. It changes nothing else. */
    public void prepare() throws SQLException {
        // The look takes a refusal for no channel.
        Queries.list(server, "SHOW REPLICA STATUS", row -> true);
        if (flavor == Flavor.MARIADB) {
            // Stopping a replica's reader dials its source, which may be gone.
            run("SET GLOBAL rpl_semi_sync_slave_kill_conn_timeout = 1");
            return;
        }
        run("SET PERSIST_ONLY read_only = ON, super_read_only = ON");
        SemiSyncNames names = SemiSyncNames.read(server);
        if (names.source().isEmpty() || names.replica().isEmpty()) {
            boolean fenced = isTrue("@@global.super_read_only");
            // That refuses to record a plugin. The server stays read_only.
            run("SET GLOBAL super_read_only = OFF");
            try {
                install(names.source(), "source");
                install(names.replica(), "replica");
            } finally {
                if (fenced) {
                    run(flavor.readOnly());
                }
            }
        }
    }

    private void install(String loaded, String side) throws SQLException {
        if (loaded.isEmpty()) {
            run("INSTALL PLUGIN rpl_semi_sync_" + side + " SONAME 'semisync_" + side + ".so'");
        }
    }

    /**
     * Afterwards it takes no write and reads from no source, and goes on applying what it has received.
     *
     * @param planned whether proxies are about to move their sessions from it
     */
    public void fence(boolean planned) throws SQLException {
        requireReadOnly(planned);
        Replication channel = Probe.replication(server, flavor);
        boolean reading = channel.reading() != Replication.Reading.STOPPED;
        // MariaDB drops the relay log when a thread starts while neither runs.
        if (channel.source() != null && !channel.applying() && (reading || flavor == Flavor.MYSQL)) {
            replica("START", " SQL_THREAD");
        }
        if (reading) {
            replica("STOP", " IO_THREAD");
        }
    }

    private void requireReadOnly(boolean planned) throws SQLException {
        if (!isTrue(flavor == Flavor.MYSQL ? "@@global.super_read_only" : Server.READ_ONLY)) {
            Fence.close(probe, planned);
            if (planned) {
                probe.exempt.block(server);
            } else {
                probe.exempt.cut(server);
            }
        }
    }

    /** Replicates from the source. Setting the channel up anew drops its relay log. */
    public void follow(Address source, boolean anew, boolean acknowledging) throws SQLException {
        requireReadOnly(false);
        probe.exempt.release(server);
        SemiSyncNames names = SemiSyncNames.read(server);
        boolean wasMaster = isTrue("@@global." + names.source() + "enabled");
        if (anew || wasMaster) {
            probe.exempt.cut(server);
        }
        boolean switching = isTrue("@@global." + names.replica() + "enabled") != acknowledging;
        if ((anew || switching) && Probe.replication(server, flavor).source() != null) {
            if (anew) {
                stop();
            } else {
                replica("STOP", " IO_THREAD");
            }
        }
        run("SET GLOBAL " + names.replica() + "enabled = " + (acknowledging ? "ON" : "OFF") + ", GLOBAL "
                + names.mark());
        if (anew) {
            for (String statement : flavor.prelude()) {
                run(statement);
            }
            change(source);
        }
        if (wasMaster) {
            retire(names);
        }
        replica("START", "");
    }

    /** Left on, semi-synchronous replication would make the applier wait for replicas of this server. */
    private void retire(SemiSyncNames names) throws SQLException {
        if (flavor == Flavor.MYSQL) {
            // Switching it off takes up to a second, under a lock that sessions need as they move. Acknowledging can
            // begin.
            replica("START", " IO_THREAD");
            Sessions.awaitGone(server, user -> !user.equals(probe.account().user()), TIME_TO_MOVE);
        }
        run("SET GLOBAL " + names.source() + "enabled = OFF");
    }

    /** The replica logs in as the agent does. */
    private void change(Address source) throws SQLException {
        BackendSettings account = probe.account();
        BackendSettings.Verification tls = account.tls();
        boolean encrypted = !Queries.list(server, "SHOW SESSION STATUS LIKE 'Ssl_cipher'", row -> row.getString(2))
                .getFirst()
                .isEmpty();
        Map<String, Object> options = new LinkedHashMap<>();
        options.put("HOST", source.host());
        options.put("PORT", source.port());
        options.put("USER", account.user());
        try {
            options.put("PASSWORD", account.password().read());
        } catch (IOException failure) {
            throw new SQLException(failure.getMessage(), failure);
        }
        options.put("CONNECT_RETRY", 1);
        options.put("HEARTBEAT_PERIOD", 2);
        options.put("SSL", encrypted ? 1 : 0);
        options.put("SSL_VERIFY_SERVER_CERT", tls != null && tls.verifyName() ? 1 : 0);
        if (tls != null) {
            options.put("SSL_CA", tls.ca().toAbsolutePath().toString());
        }
        // The driver quotes the values: the server takes no parameters here.
        try {
            Queries.update(
                    server,
                    flavor.change(options.keySet().stream()
                            .map(option -> flavor.source() + "_" + option + " = ?")
                            .collect(joining(", "))),
                    options.values().toArray());
        } catch (SQLException failure) {
            // The server's own words may quote the password.
            throw new SQLException("the replication channel cannot be set up (error " + failure.getErrorCode()
                    + "); run bdr-proxy check");
        }
    }

    /** It reads from its source no more. Whether it acknowledges stays as it is, to show that it has not restarted. */
    public void withdraw() throws SQLException {
        replica("STOP", " IO_THREAD");
    }

    /** Makes each commit wait for a replica, with no time limit. */
    public void protect() throws SQLException {
        SemiSyncNames names = SemiSyncNames.read(server);
        for (Map.Entry<String, String> value : names.waiting(flavor).entrySet()) {
            run("SET GLOBAL " + value.getKey() + " = " + value.getValue());
        }
        run("SET GLOBAL " + names.source() + "enabled = ON");
    }

    /** Waiting commits are told OK, so the mandate must already say that the master is alone. */
    public void goAlone() throws SQLException {
        // Its disk is now the only copy, and by default MariaDB does not sync its binlog. That helps only if InnoDB
        // syncs.
        if (isTrue("@@global.sync_binlog <> 1 AND @@global.innodb_flush_log_at_trx_commit IN (1, 3)")) {
            run("SET GLOBAL sync_binlog = 1");
        }
        run("SET GLOBAL " + SemiSyncNames.read(server).source() + "enabled = OFF");
    }

    /** Ends its replication for good, so that a restart does not take it up again. */
    public void detach() throws SQLException {
        probe.exempt.release(server);
        if (Probe.replication(server, flavor).source() != null) {
            stop();
            replica("RESET", " ALL");
        }
    }

    public void open() throws SQLException {
        run("SET GLOBAL read_only = OFF");
    }

    private void stop() throws SQLException {
        if (flavor == Flavor.MYSQL) {
            replica("STOP", " IO_THREAD");
            HalfTransaction.abandon(server, SLOW);
        }
        replica("STOP", "");
    }

    private void replica(String verb, String threads) throws SQLException {
        int usual = server.getNetworkTimeout();
        server.setNetworkTimeout(Runnable::run, (int) SLOW.toMillis());
        try {
            run(verb + " REPLICA" + threads + flavor.channel());
        } finally {
            if (!server.isClosed()) {
                server.setNetworkTimeout(Runnable::run, usual);
            }
        }
    }

    private boolean isTrue(String expression) throws SQLException {
        return Queries.list(server, "SELECT " + expression, row -> row.getBoolean(1))
                .getFirst();
    }

    private void run(String statement) throws SQLException {
        Queries.update(server, statement);
    }
}
