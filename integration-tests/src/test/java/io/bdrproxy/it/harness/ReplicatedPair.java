package io.bdrproxy.it.harness;

import static org.awaitility.Awaitility.await;

import io.bdrproxy.admin.sandbox.Loopback;
import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.admin.sandbox.ServerOptions;
import io.bdrproxy.cluster.service.Address;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Assumptions;

/**
 * A master and its read-only replica, by GTID, on one port of two loopback addresses, and a name server in which
 * {@link #NAME} is the master. {@link #master} and {@link #replica} swap only in {@link #rejoin}.
 *
 * <p>Each server has its own root password, and on MariaDB root writes to a read-only server. So use {@link #admin} and
 * the master's {@code newUser} through a proxy.
 */
public final class ReplicatedPair {
    public static final String NAME = "db.east.test";

    private static final Map<ServerKind, ReplicatedPair> SHARED = new EnumMap<>(ServerKind.class);
    private static final String PASSWORD = "pair-Secret-2208";

    private final boolean mySql;
    private final int port = Loopback.freePort();
    private final DnsServer dns = new DnsServer();
    private final Map<Database, List<String>> options = new HashMap<>();
    private final List<Database> altered = new ArrayList<>();
    private Database master;
    private Database replica;
    private boolean catchesUp;

    private ReplicatedPair(ServerKind kind, ServerOptions first, ServerOptions second) throws SQLException {
        mySql = kind == ServerKind.MYSQL;
        master = start(kind, 2, first);
        replica = start(kind, 3, second);
    }

    /** A pair with more options for each server. The caller closes its two servers and its name server. */
    public static ReplicatedPair own(ServerKind kind, ServerOptions master, ServerOptions replica) throws SQLException {
        var pair = new ReplicatedPair(kind, master, replica);
        pair.reset();
        return pair;
    }

    /**
     * The run's one pair of this kind, put back in order: both up, replicating from an empty binlog, with no
     * {@code _bdr}. Schemas and accounts of earlier tests may differ between the two. Close earlier proxies first.
     */
    public static synchronized ReplicatedPair fresh(ServerKind kind) throws SQLException {
        if (!SHARED.containsKey(kind)) {
            SHARED.put(kind, new ReplicatedPair(kind, ServerOptions.DEFAULT, ServerOptions.DEFAULT));
        }
        SHARED.get(kind).reset();
        return SHARED.get(kind);
    }

    public Database master() {
        return master;
    }

    public Database replica() {
        return replica;
    }

    public DnsServer dns() {
        return dns;
    }

    public static String host(Database database) {
        return database.server().address().host();
    }

    /** The master's direct login for an account that may run admin statements, and is the same on both servers. */
    public Login admin() {
        return master.root().as("operator", PASSWORD);
    }

    /** A proxy that follows the name. Once it has started, {@link #awaitReplica} lets {@code _bdr} reach the replica. */
    public ProxyConfiguration proxy() {
        return Proxy.on(master).set("backend.address", NAME + ":" + port).set("dns.servers", dns.setting());
    }

    /** A planned switchover, up to the point where the name has moved. */
    public void switchOver() throws SQLException {
        demote();
        promote();
        moveName();
    }

    public void demote() throws SQLException {
        setReadOnly(master, true);
    }

    /** Lets the replica catch up, unless that is paused or the master is dead, ends replication and makes it writable. */
    public void promote() throws SQLException {
        if (catchesUp) {
            awaitReplica();
        }
        stopReplication(replica);
        catchesUp = false;
        setReadOnly(replica, false);
    }

    /** Points the name at the replica. */
    public void moveName() {
        dns.point(NAME, host(replica));
    }

    public void killMaster() {
        catchesUp = false;
        master.server().kill();
    }

    public void pauseReplication() throws SQLException {
        catchesUp = false;
        replica.server().execute("STOP REPLICA");
    }

    public void resumeReplication() throws SQLException {
        replica.server().execute("START REPLICA");
        catchesUp = true;
    }

    /** Waits until the replica has all that the master has now. */
    public void awaitReplica() throws SQLException {
        String position = master.root().value(mySql ? "SELECT @@gtid_executed" : "SELECT @@gtid_binlog_pos");
        String wait =
                "SELECT " + (mySql ? "WAIT_FOR_EXECUTED_GTID_SET" : "MASTER_GTID_WAIT") + "('" + position + "', 1)";
        await().pollDelay(Duration.ZERO).until(() -> replica.root().value(wait).equals("0"));
    }

    /**
     * After a promotion that left nothing behind, makes the old master a replica of the new, so that the pair can
     * switch again under the same proxy. A server that was killed is started.
     */
    public void rejoin() throws SQLException {
        Database old = master;
        master = replica;
        replica = old;
        replica.server().start();
        setReadOnly(replica, true);
        if (!mySql) {
            replica.server().execute("SET GLOBAL gtid_slave_pos = @@gtid_current_pos");
        }
        replicate();
    }

    /** Makes a server writable or read-only, and changes nothing else. */
    public void setReadOnly(Database database, boolean on) throws SQLException {
        database.server().execute("SET GLOBAL " + (mySql && on ? "super_read_only" : "read_only") + " = " + on);
    }

    /** Restarts a server with more options, until the next {@link #fresh}. It comes up read-only unless they say not. */
    public void restartWith(Database database, String... more) {
        Assumptions.assumeTrue(database.server().pid().isPresent(), "a container's options cannot be changed");
        List<String> arguments = options.get(database);
        database.server().stop();
        arguments.addAll(List.of(more));
        altered.add(database);
        try {
            database.server().start();
        } finally {
            arguments.subList(arguments.size() - more.length, arguments.size()).clear();
        }
    }

    private Database start(ServerKind kind, int number, ServerOptions more) throws SQLException {
        ServerOptions usual = ServerOptions.DEFAULT
                .at(new Address("127.0.0." + number, port))
                .with("--server-id=" + number, "--skip-name-resolve", "--read-only=ON", "--max-connections=1200")
                // So that a killed server loses nothing that it acknowledged.
                .with("--innodb-flush-log-at-trx-commit=2")
                .with(mySql ? "--skip-replica-start" : "--skip-slave-start")
                .with(mySql ? "--log-replica-updates" : "--log-slave-updates");
        List<String> arguments = new ArrayList<>(usual.extra());
        arguments.addAll(more.extra());
        Database database = Database.start(
                kind, new ServerOptions(more.tls(), usual.durable(), usual.address(), arguments, more.environment()));
        options.put(database, arguments);
        database.createUser("replicator", PASSWORD, "REPLICATION SLAVE ON *.*");
        database.createUser("operator", PASSWORD, "CREATE USER, PROCESS ON *.*");
        Proxy.on(database).createServiceAccount();
        return database;
    }

    private void reset() throws SQLException {
        altered.forEach(database -> database.server().stop());
        altered.clear();
        for (Database database : List.of(replica, master)) {
            database.server().start();
            stopReplication(database);
            setReadOnly(database, false);
            database.server().execute("DROP DATABASE IF EXISTS _bdr");
            if (mySql) {
                boolean old = database.root().value("SELECT @@version").startsWith("8.0.");
                database.server().execute(old ? "RESET MASTER" : "RESET BINARY LOGS AND GTIDS");
            } else {
                database.server().execute("RESET MASTER", "SET GLOBAL gtid_slave_pos = ''");
            }
        }
        setReadOnly(replica, true);
        replicate();
        dns.reset();
        dns.point(NAME, host(master));
    }

    private void replicate() throws SQLException {
        String change = mySql
                ? "CHANGE REPLICATION SOURCE TO SOURCE_HOST = '%s', SOURCE_PORT = %d, SOURCE_USER = 'replicator',"
                        + " SOURCE_PASSWORD = '%s', SOURCE_AUTO_POSITION = 1, GET_SOURCE_PUBLIC_KEY = 1"
                : "CHANGE MASTER TO MASTER_HOST = '%s', MASTER_PORT = %d, MASTER_USER = 'replicator',"
                        + " MASTER_PASSWORD = '%s', MASTER_USE_GTID = slave_pos";
        replica.server().execute(change.formatted(host(master), port, PASSWORD));
        resumeReplication();
    }

    private static void stopReplication(Database database) throws SQLException {
        database.server().execute("STOP REPLICA", "RESET REPLICA ALL");
    }
}
