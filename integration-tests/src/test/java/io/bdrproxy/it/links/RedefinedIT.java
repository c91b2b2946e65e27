package io.bdrproxy.it.links;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.admin.sandbox.ServerKind;
import io.bdrproxy.it.harness.Database;
import io.bdrproxy.it.harness.EachKind;
import io.bdrproxy.it.harness.Login;
import io.bdrproxy.it.harness.Queries;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.policy.lex.CharacterSet;
import io.bdrproxy.policy.lex.Dialect;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.replicator.table.Column;
import io.bdrproxy.replicator.table.Redefined;
import io.bdrproxy.replicator.table.Table;
import io.bdrproxy.replicator.table.Tables;
import io.bdrproxy.replicator.write.Pipe;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** What a link knows of its tables after DDL, when it has read again only what the statement named. */
class RedefinedIT {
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
            "CREATE TRIGGER fires BEFORE INSERT ON c FOR EACH ROW SET @a = 1",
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
