package io.bdrproxy.policy.ddl;

import io.bdrproxy.policy.lex.Sql;
import java.util.Optional;

/**
 * How an ALTER TABLE adds one column.
 *
 * @param clauses those that decide its value in existing rows, for an ALTER TABLE of any table, in the statement's own
 *     character set and {@code sql_mode}
 */
public record Addition(Value value, Sql clauses) {
    /** What existing rows get. */
    public enum Value {
        /** One value, which the clauses give again under the same settings. */
        FIXED,
        GENERATED,
        /** One for each row, or one that cannot be had again. */
        VARYING
    }

    /** Empty unless the statement alters that table and adds that column. */
    public static Optional<Addition> find(Sql statement, String schema, ObjectName table, String column) {
        Subject subject = Subject.of(statement, schema);
        boolean alters = subject.verb().equals("ALTER")
                && subject.type().equals(Subject.TABLE)
                && !subject.objects().isEmpty()
                && Scope.fold(subject.objects().getFirst().quoted()).equals(Scope.fold(table.quoted()));
        return alters ? new AdditionReader(subject.rest(), column).read() : Optional.empty();
    }
}
