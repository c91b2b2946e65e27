package io.bdrproxy.replicator.ddl;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.cluster.service.ServiceLogin;
import io.bdrproxy.policy.ddl.Addition;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.binlog.LoggedStatement;
import io.bdrproxy.replicator.table.Column;
import io.bdrproxy.replicator.table.Table;
import io.bdrproxy.replicator.value.Row;
import io.bdrproxy.replicator.write.Pipe;
import java.io.ByteArrayOutputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLTransientException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a row that was written before its site had a column must get in it. */
public final class AddedColumns {
    private static final String TRIAL = "_bdr.added_column";
    private static final String PRESENT = "_bdr.present_column";

    private AddedColumns() {}

    public static boolean adds(LoggedStatement statement, ObjectName table, String column) {
        return addition(statement, table, column).isPresent();
    }

    /**
     * The value that the statement gave to existing rows, as a {@link Row} holds it. The server works it out, by adding
     * the column again to a temporary table of one row, at the statement's time and under its settings.
     */
    public static byte @Nullable [] valueGiven(
            LoggedStatement statement, Table table, Column column, ServiceLogin target) throws SQLException, Stop {
        Addition addition = addition(statement, table.name(), column.name())
                .orElseThrow(() -> new IllegalArgumentException("the statement does not add " + column.name()));
        if (addition.value() == Addition.Value.GENERATED) {
            return Row.ABSENT;
        }
        if (addition.value() == Addition.Value.VARYING) {
            throw unknown(table, column, "it was not one fixed value");
        }
        try (Connection connection = target.getConnection();
                var pipe = new Pipe(connection)) {
            // A new column takes its table's character set.
            String collation = Queries.list(
                            connection,
                            "SELECT table_collation FROM information_schema.tables WHERE table_schema = ? AND table_name = ?",
                            row -> " COLLATE " + ObjectName.quote(row.getString(1)),
                            table.name().schema(),
                            table.name().name())
                    .stream()
                    .collect(joining());
            String other = column.name().equalsIgnoreCase("a") ? "b" : "a";
            pipe.ask("SET autocommit = 1");
            pipe.ask("CREATE TEMPORARY TABLE " + TRIAL + " (" + other + " INT PRIMARY KEY)" + collation);
            pipe.ask("INSERT INTO " + TRIAL + " VALUES (1)");
            pipe.ask(statement.settings().set(pipe.server()));
            try {
                pipe.ask(alter(addition));
            } catch (SQLTransientException | SQLNonTransientConnectionException lost) {
                throw lost;
            } catch (SQLException refused) {
                throw unknown(table, column, Queries.describe(refused));
            }
            pipe.reset();
            return inPresentType(pipe, table, column);
        }
    }

    private static Optional<Addition> addition(LoggedStatement statement, ObjectName table, String column) {
        return Addition.find(Logged.unwrapped(statement.sql()), statement.schema(), table, column);
    }

    private static byte[] alter(Addition addition) {
        var sql = new ByteArrayOutputStream();
        sql.writeBytes(("ALTER TABLE " + TRIAL + " ").getBytes(US_ASCII));
        sql.writeBytes(addition.clauses().toBytes());
        return sql.toByteArray();
    }

    /** The column may have been redefined since, and a zero date that was let in then stays. */
    private static byte @Nullable [] inPresentType(Pipe pipe, Table table, Column column) throws SQLException {
        pipe.ask("SET autocommit = 1");
        pipe.ask("CREATE TEMPORARY TABLE " + PRESENT + " SELECT " + column.quoted() + " FROM "
                + table.name().quoted() + " LIMIT 0");
        pipe.ask("INSERT INTO " + PRESENT + " (" + column.quoted() + ") SELECT " + column.quoted() + " FROM " + TRIAL);
        return pipe.ask("SELECT " + column.select() + " FROM " + PRESENT)
                .getFirst()
                .get(0);
    }

    private static Stop unknown(Table table, Column column, String cause) {
        return new Stop("the source's row of " + table.name() + " has no column " + column.name()
                + ", and the value that"
                + " ADD COLUMN gave to existing rows here cannot be had again (" + cause + "). Write the row with"
                + " ADMIN REPLACE BDR LINK, and make it equal at the source once that has the column");
    }
}
