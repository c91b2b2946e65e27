package io.bdrproxy.cluster.catalog;

import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.policy.ddl.Catalog;
import io.bdrproxy.policy.ddl.ObjectName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLTransientException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.sql.DataSource;

/** Asks the server every time: a cached answer could be stale after DDL that took another route. */
public final class ServerCatalog implements Catalog {
    private static final String TRIAL = "`_bdr`.`column_trial`";

    /** How the server's description of a view begins. */
    private static final String VIEW = "CREATE ALGORITHM";

    /** An unknown schema or table, or a name that none could have. */
    private static final Set<Integer> NO_SUCH_TABLE = Set.of(1049, 1059, 1102, 1103, 1109, 1146, 1300);

    /** A missing right or schema, a full or frozen server, a kill: none of them is the definition's fault. */
    private static final Set<Integer> SERVER_CANNOT = Set.of(1021, 1036, 1044, 1049, 1114, 1142, 1317);

    private static final int TABLE_ACCESS_DENIED = 1142;
    private static final int DATABASE_ACCESS_DENIED = 1044;

    private final DataSource service;

    public ServerCatalog(DataSource service) {
        this.service = service;
    }

    @Override
    public boolean hasTable(ObjectName table) {
        return ask(statement -> createStatement(statement, table.quoted()).isPresent());
    }

    @Override
    public Optional<Description> describe(ObjectName table) {
        return ask(statement -> describe(statement, table.quoted()));
    }

    @Override
    public Optional<Description> tryOut(String definition, String sqlMode) {
        return ask(statement -> {
            // A trial that failed halfway may have left its table on this pooled connection.
            statement.execute("DROP TEMPORARY TABLE IF EXISTS " + TRIAL);
            if (!createTrial(statement, definition, sqlMode)) {
                return Optional.empty();
            }
            Optional<Description> description = describe(statement, TRIAL);
            statement.execute("DROP TEMPORARY TABLE " + TRIAL);
            return description;
        });
    }

    @Override
    public boolean ignoresLetterCase() {
        return ask(statement ->
                !firstRow(statement, "SELECT @@lower_case_table_names", 1).equals("0"));
    }

    @Override
    public boolean hasLoadableFunction(String name) {
        return ask(statement -> {
            try {
                return Queries.list(statement.getConnection(), "SELECT name FROM mysql.func", row -> row.getString(1))
                        .stream()
                        .anyMatch(name::equalsIgnoreCase);
            } catch (SQLException e) {
                // A managed service that hides the mysql schema lets nobody load a function either.
                if (e.getErrorCode() == TABLE_ACCESS_DENIED || e.getErrorCode() == DATABASE_ACCESS_DENIED) {
                    return false;
                }
                throw e;
            }
        });
    }

    private static boolean createTrial(Statement statement, String definition, String sqlMode) throws SQLException {
        String ownMode = firstRow(statement, "SELECT @@session.sql_mode", 1);
        setMode(statement.getConnection(), sqlMode);
        try {
            statement.execute("CREATE TEMPORARY TABLE " + TRIAL + " " + definition);
            return true;
        } catch (SQLTransientException | SQLNonTransientConnectionException e) {
            throw e;
        } catch (SQLException e) {
            if (SERVER_CANNOT.contains(e.getErrorCode()) || Queries.isReadOnly(e)) {
                throw e;
            }
            return false;
        } finally {
            setMode(statement.getConnection(), ownMode);
        }
    }

    private static void setMode(Connection connection, String sqlMode) throws SQLException {
        Queries.update(connection, "SET SESSION sql_mode = ?", sqlMode);
    }

    private static Optional<Description> describe(Statement statement, String table) throws SQLException {
        String createStatement = createStatement(statement, table).orElse(VIEW);
        if (createStatement.startsWith(VIEW)) {
            return Optional.empty();
        }
        Map<String, String> collations = new HashMap<>();
        try (ResultSet columns = statement.executeQuery("SHOW FULL COLUMNS FROM " + table)) {
            while (columns.next()) {
                String collation = columns.getString("Collation");
                if (collation != null) {
                    collations.put(columns.getString("Field"), collation);
                }
            }
        }
        return Optional.of(new Description(createStatement, collations));
    }

    /** Unlike information_schema, SHOW CREATE tells a missing right from a missing table. */
    private static Optional<String> createStatement(Statement statement, String table) throws SQLException {
        try {
            return Optional.of(firstRow(statement, "SHOW CREATE TABLE " + table, 2));
        } catch (SQLException e) {
            if (NO_SUCH_TABLE.contains(e.getErrorCode())) {
                return Optional.empty();
            }
            // Only a view needs this right, which the service account need not have.
            if (e.getErrorCode() == TABLE_ACCESS_DENIED
                    && String.valueOf(e.getMessage()).contains("SHOW VIEW")) {
                return Optional.of(VIEW);
            }
            throw e;
        }
    }

    private static String firstRow(Statement statement, String query, int column) throws SQLException {
        try (ResultSet rows = statement.executeQuery(query)) {
            if (!rows.next()) {
                throw new SQLException("the server returned no row");
            }
            return rows.getString(column);
        }
    }

    private <T> T ask(Question<T> question) {
        try (Connection connection = service.getConnection();
                Statement statement = connection.createStatement()) {
            // These queries hold users' names and literals, which the driver must not read for escapes or parameters.
            statement.setEscapeProcessing(false);
            return question.put(statement);
        } catch (SQLException e) {
            throw new UnavailableException("cannot read the catalogue: " + Queries.describe(e), e);
        }
    }

    private interface Question<T> {
        T put(Statement statement) throws SQLException;
    }
}
