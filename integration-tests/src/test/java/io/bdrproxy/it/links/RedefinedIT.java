package io.bdrproxy.it.links;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.cluster.gtid.GtidPosition;
import io.bdrproxy.cluster.service.ServiceLogin;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Needs;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.policy.lex.CharacterSet;
import io.bdrproxy.policy.lex.Dialect;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.replicator.TableFilter;
import io.bdrproxy.replicator.conflict.LocalReader;
import io.bdrproxy.replicator.conflict.LocalWrites;
import io.bdrproxy.replicator.fold.SiteState;
import io.bdrproxy.replicator.table.Column;
import io.bdrproxy.replicator.table.Redefined;
import io.bdrproxy.replicator.table.Table;
import io.bdrproxy.replicator.table.Tables;
import io.bdrproxy.replicator.write.Pipe;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a link knows of its tables after DDL, when it has read again only what the statement named. */
class RedefinedIT {
    private static final String TRIGGER = "CREATE TRIGGER fires BEFORE INSERT ON c FOR EACH ROW SET @a = 1";
    private static final List<String> NAMES = List.of("a", "b", "c", "d", "e", "other");
    private static final List<String> STATEMENTS = List.of(
            "CREATE TABLE a (id INT PRIMARY KEY, u INT UNIQUE)",
            "CREATE TABLE b (id INT PRIMARY KEY, a INT, CONSTRAINT ba FOREIGN KEY (a) REFERENCES a (id) ON DELETE CASCADE)",
            "CREATE TABLE c (id INT PRIMARY KEY, b INT, CONSTRAINT cb FOREIGN KEY (b) REFERENCES b (id))",
            "ALTER TABLE c ADD v INT",
            "RENAME TABLE a TO d",
            "ALTER TABLE d CHANGE id code INT",
            "ALTER TABLE b RENAME TO e",
            "RENAME TABLE e TO a, c TO e, a TO c",
            "ALTER TABLE e DROP FOREIGN KEY cb",
            "ALTER TABLE e ADD CONSTRAINT ed FOREIGN KEY (id) REFERENCES d (u) ON UPDATE CASCADE",
            TRIGGER,
            "DROP TRIGGER fires",
            "CREATE UNIQUE INDEX one ON e (v)",
            "CREATE TABLE b (id INT PRIMARY KEY, CONSTRAINT early FOREIGN KEY (id) REFERENCES a (id) ON DELETE CASCADE)",
            "CREATE TABLE a (id INT PRIMARY KEY)",
            "DROP TABLE c, e",
            "CREATE VIEW c AS SELECT 1");

    @EachKind
    void itEqualsWhatAFreshReaderFinds(ServerKind kind) throws Exception {
        Login login = Database.shared(kind).newSchema();
        try (Connection client = login.connect();
                var pipe = new Pipe(Copier.service(login).getConnection())) {
            Queries.execute(client, "SET foreign_key_checks = 0", "CREATE TABLE other (id INT PRIMARY KEY)");
            var tables = new Tables(pipe, "root");
            for (String statement : STATEMENTS) {
                describe(tables, login);
                Queries.execute(client, statement);
                tables.forget(redefined(statement, login, pipe));
                assertThat(describe(tables, login)).as(statement).isEqualTo(describe(new Tables(pipe, "root"), login));
            }

            var other = new ObjectName(login.schema(), "other");
            Table before = tables.find(other).orElseThrow();
            tables.forget(redefined("ALTER TABLE a ADD v INT", login, pipe));
            assertThat(tables.find(other)).as("a table that DDL did not name").containsSame(before);
        }
    }

    @EachKind
    void ddlIsSeenFromATransactionThatReadTheCatalogueBeforeIt(ServerKind kind) throws Exception {
        Login login = Database.shared(kind).newSchema();
        login.execute("CREATE TABLE a (id INT PRIMARY KEY)", "CREATE TABLE c (id INT PRIMARY KEY)");
        ServiceLogin service = Copier.service(login);
        try (var pipe = new Pipe(service.getConnection())) {
            var tables = new Tables(pipe, "root", service);
            pipe.ask("INSERT INTO `" + login.schema() + "`.a VALUES (1)");
            assertThat(tables.find(new ObjectName(login.schema(), "a"))).isPresent();

            login.execute(TRIGGER);
            tables.forget(redefined(TRIGGER, login, pipe));
            tables.forget(Redefined.NONE);

            assertThat(firesTriggers(tables, login)).isTrue();
            assertThat(pipe.inTransaction()).isTrue();
        }
    }

    @Test
    void ddlThatMySqlHasLoggedIsNotHeardOfUntilItHasCommitted(@TempDir Path scratch) throws Exception {
        Needs.kind(ServerKind.MYSQL);
        Login login = Database.shared(ServerKind.MYSQL).newSchema();
        login.execute("CREATE TABLE c (id INT PRIMARY KEY)");
        String sync = login.value("SELECT @@sync_binlog");
        ServiceLogin service = Copier.service(login);
        try (var pipe = new Pipe(service.getConnection())) {
            SiteState now = SiteState.at(GtidPosition.logged(pipe.connection()));
            var writes = new LocalWrites("east", "west", Set.of(), now, scratch);
            try (var reader = new LocalReader("east", now, service, "root", TableFilter.ALL, scratch, writes)) {
                reader.start();
                // A second between the log and the commit, as a slow replica makes it.
                login.execute("SET GLOBAL sync_binlog = 0, GLOBAL binlog_group_commit_sync_delay = 1000000");
                var creation = new FutureTask<Void>(() -> {
                    login.execute(TRIGGER);
                    return null;
                });
                Thread.startVirtualThread(creation);

                await().pollInterval(Duration.ofMillis(10))
                        .until(() -> !writes.takeRedefined().isNone());

                assertThat(firesTriggers(new Tables(pipe, "root"), login)).isTrue();
                creation.get();
            }
        } finally {
            login.execute("SET GLOBAL binlog_group_commit_sync_delay = 0, GLOBAL sync_binlog = " + sync);
        }
    }

    private static boolean firesTriggers(Tables tables, Login login) throws SQLException {
        return tables.find(new ObjectName(login.schema(), "c")).orElseThrow().firesTriggers();
    }

    private static Redefined redefined(String statement, Login login, Pipe pipe) {
        return Redefined.by(
                Sql.of(statement, new Dialect.Fixed(pipe.server(), "", CharacterSet.UTF8MB4)), login.schema());
    }

    private static List<String> describe(Tables tables, Login login) throws SQLException {
        List<String> described = new ArrayList<>();
        for (String name : NAMES) {
            described.add(tables.find(new ObjectName(login.schema(), name))
                    .map(RedefinedIT::describe)
                    .orElse("missing"));
        }
        return described;
    }

    private static String describe(Table table) {
        return List.of(
                        table,
                        table.columns().stream().map(Column::name).toList(),
                        table.parents(),
                        table.children().stream().map(ObjectName::name).sorted().toList(),
                        table.cascadingReferences(),
                        table.cascades(),
                        table.keyFollowsParent(),
                        table.deletesInOrder(),
                        table.hasOtherUniqueKey(),
                        table.firesTriggers())
                .toString();
    }
}
