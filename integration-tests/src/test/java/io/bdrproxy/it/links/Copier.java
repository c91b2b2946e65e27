package io.bdrproxy.it.links;

import static io.bdrproxy.it.harness.Queries.execute;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.cluster.service.Address;
import io.bdrproxy.cluster.service.BackendSettings;
import io.bdrproxy.cluster.service.Password;
import io.bdrproxy.cluster.service.ServiceLogin;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.binlog.Binlog;
import io.bdrproxy.replicator.binlog.Body;
import io.bdrproxy.replicator.binlog.Entry;
import io.bdrproxy.replicator.binlog.Event;
import io.bdrproxy.replicator.binlog.Group;
import io.bdrproxy.replicator.binlog.Offset;
import io.bdrproxy.replicator.binlog.Rows;
import io.bdrproxy.replicator.table.Column;
import io.bdrproxy.replicator.table.Keys;
import io.bdrproxy.replicator.table.Mapping;
import io.bdrproxy.replicator.table.RowKey;
import io.bdrproxy.replicator.table.Table;
import io.bdrproxy.replicator.table.Tables;
import io.bdrproxy.replicator.value.Buffer;
import io.bdrproxy.replicator.value.Change;
import io.bdrproxy.replicator.value.Decoded;
import io.bdrproxy.replicator.value.Decoder;
import io.bdrproxy.replicator.value.Json;
import io.bdrproxy.replicator.value.Kind;
import io.bdrproxy.replicator.value.Row;
import io.bdrproxy.replicator.write.Pipe;
import io.bdrproxy.replicator.write.RowWriter;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Carries what is logged for one schema into another, with the replicator's own parts and no link. */
final class Copier implements AutoCloseable {
    final Connection source;
    final Connection target;
    final Pipe pipe;
    final Tables tables;
    final RowWriter writer;
    final Keys keys;

    private final String sourceSchema;
    private final String targetSchema;
    private final Binlog log;
    private final Decoder decoder = new Decoder();

    /** The rows that were logged for the source's schema, and, if it is on the same server, for the target's. */
    private final Map<String, List<Decoded>> logged = new HashMap<>();

    Copier(ServerKind kind) throws SQLException, Stop {
        this(
                Database.shared(kind),
                Database.shared(kind),
                new Pipe(service(Database.shared(kind).root()).getConnection()),
                "root");
    }

    Copier(Database from, Database to, Pipe pipe, String user) throws SQLException, Stop {
        Login sourceLogin = from.newSchema();
        Login targetLogin = to.newSchema();
        sourceSchema = sourceLogin.schema();
        targetSchema = targetLogin.schema();
        source = sourceLogin.connect();
        target = targetLogin.connect();
        execute(source, "SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES', time_zone = '+05:30'");
        execute(target, "SET sql_mode = ''", "CREATE DATABASE IF NOT EXISTS _bdr");
        this.pipe = pipe;
        tables = new Tables(pipe, user);
        writer = new RowWriter(pipe, user);
        keys = new Keys(pipe);
        log = Binlog.open(service(from.root()), GtidPosition.logged(source), Path.of("target"), (first, table) -> true);
    }

    static ServiceLogin service(Login login) {
        var settings = new BackendSettings(
                new Address(login.host(), login.port()), login.user(), Password.of(login.password()), null);
        return new ServiceLogin(settings, new InetSocketAddress(login.host(), login.port()));
    }

    /** Makes the same table on both sides. */
    void create(String table, String definition, boolean replayed) throws SQLException {
        create(table, definition, definition, replayed);
    }

    /** To be replayed, the target's gets triggers, which fail any statement that fires them. */
    void create(String table, String atSource, String atTarget, boolean replayed) throws SQLException {
        String quoted = ObjectName.quote(table);
        execute(source, "CREATE TABLE " + quoted + " " + atSource);
        execute(target, "CREATE TABLE " + quoted + " " + atTarget);
        for (String event : replayed ? List.of("INSERT", "UPDATE", "DELETE") : List.<String>of()) {
            execute(
                    target,
                    "CREATE TRIGGER " + ObjectName.quote(table + event) + " BEFORE " + event + " ON " + quoted
                            + " FOR EACH ROW SIGNAL SQLSTATE '45000'");
        }
        tables.forget();
    }

    Table table(String name) throws SQLException {
        return tables.find(new ObjectName(targetSchema, name)).orElseThrow();
    }

    /** Runs the statements at the source, and returns its rows that have been logged since the last call. */
    List<Decoded> log(String... statements) throws SQLException, Stop {
        execute(source, statements);
        return read(sourceSchema);
    }

    private List<Decoded> read(String schema) throws SQLException, Stop {
        Offset end = Offset.end(source);
        while (log.offset().compareTo(end) < 0) {
            Entry entry = log.next();
            if (entry instanceof Group group) {
                try (Body body = group.body()) {
                    for (Event event : body.events()) {
                        if (event instanceof Rows rows
                                && List.of(sourceSchema, targetSchema)
                                        .contains(rows.table().name().schema())) {
                            logged.computeIfAbsent(rows.table().name().schema(), first -> new ArrayList<>())
                                    .add(decoder.decode(rows));
                        }
                    }
                }
            }
        }
        return Objects.requireNonNullElse(logged.remove(schema), List.of());
    }

    /** Copies each statement's rows. The locking read must find each image, before and after it is written. */
    List<Change> copy(String... statements) throws SQLException, Stop {
        List<Change> all = new ArrayList<>();
        for (String statement : statements) {
            for (Decoded decoded : log(statement)) {
                decoded.requireWhole();
                Table table = table(decoded.layout().name().name());
                table.requireWritable();
                Mapping mapping = Mapping.of(decoded.layout(), table, column -> Row.ABSENT);
                List<Change> changes = new ArrayList<>();
                for (Change change : decoded.changes()) {
                    changes.add(mapping.map(change));
                }
                writer.checkForeignKeys(decoded.checksForeignKeys());
                write(table, changes);
                all.addAll(changes);
            }
            pipe.add("COMMIT");
            pipe.flush();
        }
        return all;
    }

    private void write(Table table, List<Change> changes) throws SQLException, Stop {
        List<Row> before =
                changes.stream().map(Change::before).filter(Objects::nonNull).toList();
        List<Row> after =
                changes.stream().map(Change::after).filter(Objects::nonNull).toList();
        assertPresent(table, before);
        if (!table.hasIndex()) {
            writer.rewrite(table, changes);
        } else if (before.isEmpty()) {
            writer.insert(table, after);
        } else if (after.isEmpty()) {
            writer.delete(table, before);
        } else if (table.hasKey()
                && changes.stream().allMatch(change -> table.sameKey(change.before(), change.after()))) {
            writer.overwrite(table, changes);
        } else {
            writer.update(table, changes);
        }
        assertPresent(table, after);
    }

    List<Row> lock(Table table, List<Row> rows) throws SQLException, Stop {
        List<Row> found = new ArrayList<>();
        writer.lock(table, rows, found::addAll);
        pipe.flush();
        return found;
    }

    private void assertPresent(Table table, List<Row> rows) throws SQLException, Stop {
        if (table.hasKey()) {
            List<Row> found = lock(table, rows);
            assertThat(found)
                    .as("rows of %s", table.keyColumns().getFirst().type())
                    .hasSameSizeAs(rows);
            List<RowKey> foundKeys = keys.of(table, found);
            List<RowKey> wanted = keys.of(table, rows);
            assertThat(Set.copyOf(foundKeys)).hasSameSizeAs(rows).isEqualTo(Set.copyOf(wanted));
            for (int i = 0; i < rows.size(); i++) {
                assertSame(table, rows.get(i), found.get(foundKeys.indexOf(wanted.get(i))), false);
            }
        }
    }

    /** Copies, and demands that the target logs the very images that the source did: the stored bytes, JSON's types too. */
    void mirror(String table, String... statements) throws SQLException, Stop {
        Table described = table(table);
        for (String statement : statements) {
            List<Change> sent = new ArrayList<>(copy(statement));
            assertThat(sent).as("rows changed by %.80s", statement).isNotEmpty();
            List<Change> echoed = new ArrayList<>();
            for (Decoded decoded : read(targetSchema)) {
                decoded.requireWhole();
                echoed.addAll(decoded.changes());
            }
            assertThat(echoed).hasSameSizeAs(sent);
            if (sent.getFirst().after() == null) {
                // One statement deletes in the order of the key.
                sent.sort(Comparator.comparing(change -> described.describeKey(change.before())));
                echoed.sort(Comparator.comparing(change -> described.describeKey(change.before())));
            }
            for (int i = 0; i < sent.size(); i++) {
                assertSame(described, sent.get(i).before(), echoed.get(i).before(), true);
                assertSame(described, sent.get(i).after(), echoed.get(i).after(), true);
            }
        }
    }

    private static void assertSame(Table table, Row expected, Row actual, boolean bothLogged) throws Stop {
        for (Column column : expected == null ? List.<Column>of() : table.columns()) {
            boolean skipped = expected.isAbsent(column.index()) || column.is(Column.Trait.VIRTUAL);
            if (!skipped && (bothLogged || !column.same(expected, actual))) {
                assertThat(shown(column, actual, bothLogged))
                        .as("%s.%s %s", table, column, column.type())
                        .isEqualTo(shown(column, expected, bothLogged));
            }
        }
        if (expected != null && !bothLogged) {
            assertThat(table.differences(expected, actual)).isEmpty();
        }
    }

    private static String shown(Column column, Row row, boolean typed) throws Stop {
        byte[] value = row.get(column.index());
        if (value != null && typed && column.type().kind() == Kind.JSON) {
            var expression = new Buffer();
            Json.expression(value, expression);
            value = expression.take();
        }
        return value == null ? null : new String(value, ISO_8859_1);
    }

    /** Asks both servers, so that it does not depend on the replicator. */
    void assertEqual(String query) throws SQLException {
        execute(target, "SET time_zone = '+05:30'");
        assertThat(Queries.rows(target, query))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(Queries.rows(source, query));
    }

    @Override
    public void close() throws SQLException {
        log.close();
        pipe.close();
        source.close();
        target.close();
    }
}
