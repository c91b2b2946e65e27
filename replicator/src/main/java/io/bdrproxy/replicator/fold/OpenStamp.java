package io.bdrproxy.replicator.fold;

import io.bdrproxy.policy.ddl.DdlClass;
import io.bdrproxy.policy.lex.CharacterSet;
import io.bdrproxy.policy.lex.Dialect;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.role.Role;
import io.bdrproxy.replicator.binlog.LoggedStatement;
import io.bdrproxy.replicator.ddl.Logged;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A stamp whose DDL may come next in the log.
 *
 * @param originClock the DDL's clock at its origin, if a link is applying it
 * @param statement its beginning, as the client sent it
 */
public record OpenStamp(
        long id,
        String origin,
        long originClock,
        String role,
        String ddlClass,
        long threadId,
        String user,
        String schema,
        String statement) {
    private static final int STATEMENT_CHARACTERS = 4000;

    static OpenStamp of(Function<String, @Nullable String> column) {
        UnaryOperator<String> text = name -> Objects.requireNonNullElse(column.apply(name), "");
        String statement = text.apply("statement");
        return new OpenStamp(
                Long.parseLong(text.apply("id")),
                text.apply("origin"),
                Long.parseLong(text.apply("origin_clock")),
                text.apply("role"),
                text.apply("class"),
                Long.parseLong(text.apply("pseudo_thread_id")),
                text.apply("user"),
                text.apply("default_schema"),
                statement.substring(0, Math.min(statement.length(), STATEMENT_CHARACTERS)));
    }

    /**
     * The thread alone is no proof, since ids start again with the server. MariaDB's crash recovery finishes DDL, and
     * logs it with thread 0.
     */
    boolean covers(LoggedStatement event, Logged logged) {
        if (event.threadId() != threadId && event.threadId() != 0) {
            return false;
        }
        String subject = subject(event);
        boolean namesCutOff = isCoordinated() && statement.length() == STATEMENT_CHARACTERS;
        return subject.isEmpty() || namesCutOff || logged.comesFrom(subject);
    }

    /** Whether the stamp was for a statement that only led to the DDL, such as a CALL. */
    public boolean isIndirect(LoggedStatement event) {
        return !isCoordinated() && subject(event).isEmpty();
    }

    /** Whether a primary allowed it, so that it is to run at every site. */
    public boolean isShipped() {
        return role.equals(Role.PRIMARY.label());
    }

    /** A primary stamps non-replicable DDL only to coordinate it. */
    boolean isCoordinated() {
        return isShipped() && ddlClass.equals(DdlClass.NON_REPLICABLE.label());
    }

    private String subject(LoggedStatement event) {
        Dialect original = event.sql().dialect();
        var dialect = new Dialect.Fixed(original.server(), original.sqlMode(), CharacterSet.UTF8MB4);
        return Logged.of(Sql.of(statement, dialect), schema).subject();
    }
}
