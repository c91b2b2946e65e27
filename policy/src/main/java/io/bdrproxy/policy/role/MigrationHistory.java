package io.bdrproxy.policy.role;

import io.bdrproxy.policy.ddl.Subject;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.route.Route;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The tables in which Flyway and Liquibase record migrations. A secondary refuses a migration's DDL, and the tool would
 * then record a failure, which links would carry to every site.
 */
public final class MigrationHistory {
    /** In lower case. Liquibase's lock table is not one: it is written at every start. */
    public static final List<String> TABLES = List.of("flyway_schema_history", "databasechangelog");

    private MigrationHistory() {}

    /** The one whose rows this statement changes. */
    public static Optional<String> writtenBy(Sql statement) {
        if (!(Route.of(statement).core() instanceof Route.Direct(Sql text))) {
            return Optional.empty();
        }
        return Subject.tableWritten(text).filter(table -> TABLES.contains(table.toLowerCase(Locale.ROOT)));
    }

    public static String refusal(String table) {
        return "BDR role secondary refuses writes to " + table + ": its rows reach every site, and a migration that"
                + " fails here would stop deploys at all of them. Instead, migrate at the primary site, and start"
                + " here once the link has brought the change.";
    }
}
