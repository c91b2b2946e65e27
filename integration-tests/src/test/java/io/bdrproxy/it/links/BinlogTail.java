package io.bdrproxy.it.links;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.service.BackendSettings;
import io.bdrproxy.cluster.service.Password;
import io.bdrproxy.cluster.service.ServiceLogin;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.Driver;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.binlog.Binlog;
import io.bdrproxy.replicator.binlog.Ending;
import io.bdrproxy.replicator.binlog.Event;
import io.bdrproxy.replicator.binlog.Group;
import io.bdrproxy.replicator.binlog.Keep;
import io.bdrproxy.replicator.binlog.LoggedStatement;
import io.bdrproxy.replicator.binlog.Offset;
import io.bdrproxy.replicator.binlog.Rows;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** A session in a new schema, and a reader of what is logged from now on. */
final class BinlogTail implements AutoCloseable {
    static final Keep ALL = (first, table) -> true;

    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final Map<Database, Login> READERS = new HashMap<>();

    final Database database;
    final Login root;
    final Connection session;

    private final Path scratch;
    private final List<AutoCloseable> resources = new ArrayList<>();

    BinlogTail(ServerKind kind, Path scratch, String... setUp) throws SQLException {
        this(Database.shared(kind), scratch, setUp);
    }

    BinlogTail(Database database, Path scratch, String... setUp) throws SQLException {
        this.scratch = scratch;
        this.database = database;
        root = database.newSchema();
        session = root.connect(Driver.MYSQL);
        run(setUp);
        if (!READERS.containsKey(database)) {
            READERS.put(database, database.newUser("REPLICATION SLAVE, REPLICATION CLIENT ON *.*"));
        }
    }

    static ServiceLogin service(Login account, int port) {
        var settings = new BackendSettings(
                new Address(account.host(), port), account.user(), Password.of(account.password()), null);
        return new ServiceLogin(settings, new InetSocketAddress(account.host(), port));
    }

    Login reader() {
        return READERS.get(database);
    }

    ServiceLogin login() {
        return service(reader(), root.port());
    }

    void run(String... statements) throws SQLException {
        Queries.execute(session, statements);
    }

    GtidPosition position() throws SQLException {
        return GtidPosition.logged(session);
    }

    Binlog open() throws SQLException, Stop {
        return open(login(), position(), ALL);
    }

    Binlog open(ServiceLogin login, GtidPosition after, Keep keep) throws SQLException, Stop {
        Binlog log = Binlog.open(login, after, scratch, keep);
        resources.add(log);
        return log;
    }

    /** Runs the statements, and gives what they logged. */
    List<Group> log(String... statements) throws SQLException, Stop {
        GtidPosition before = position();
        run(statements);
        try (Binlog log = open(login(), before, ALL)) {
            List<Group> groups = drain(log);
            assertThat(groups.stream().map(Group::gtid).reduce(before, GtidPosition::with, (one, other) -> other))
                    .as("the position after every group")
                    .isEqualTo(position());
            return groups;
        }
    }

    /** The groups up to the log's present end, which the reader's offset must reach exactly. */
    List<Group> drain(Binlog log) throws SQLException, Stop {
        List<Group> groups = new ArrayList<>();
        Instant deadline = Instant.now().plus(PATIENCE);
        for (Offset end = Offset.end(session); log.offset().compareTo(end) < 0; ) {
            assertThat(Instant.now())
                    .as("the time for %s to reach %s", log.offset(), end)
                    .isBefore(deadline);
            if (log.next() instanceof Group group) {
                groups.add(group);
                resources.add(group.body());
            }
        }
        assertThat(log.offset()).isLessThanOrEqualTo(Offset.end(session));
        return groups;
    }

    /** A line for each group. Tables have one INT column, whose value stands for a row. */
    static List<String> describe(List<Group> groups) {
        return groups.stream().map(BinlogTail::describe).toList();
    }

    private static String describe(Group group) {
        var line = new StringJoiner(" ");
        for (Event event : group.body().events()) {
            line.add(
                    switch (event) {
                        case Rows rows ->
                            rows.kind() + " " + rows.table().name().name() + values(rows);
                        case LoggedStatement statement -> statement.sql().text();
                        case Event.Unknown unknown -> unknown.description();
                    });
        }
        if (group.ending() != Ending.COMMIT || !group.xid().isEmpty()) {
            line.add(group.ending() + " " + group.xid());
        }
        return line.toString();
    }

    private static List<Integer> values(Rows rows) {
        ByteBuffer body = rows.body().duplicate().order(ByteOrder.LITTLE_ENDIAN);
        assertThat(body.get()).as("the count of columns").isOne();
        body.position(body.position() + (rows.kind() == Rows.Kind.UPDATE ? 2 : 1));
        List<Integer> values = new ArrayList<>();
        while (body.hasRemaining()) {
            values.add(body.position(body.position() + 1).getInt());
        }
        return values;
    }

    @Override
    public void close() throws Exception {
        for (AutoCloseable resource : resources) {
            resource.close();
        }
        session.close();
    }
}
