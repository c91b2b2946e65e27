package io.bdrproxy.policy.session;

import io.bdrproxy.policy.lex.Sql;

/** What a statement has done to its session if it succeeds. */
public sealed interface Change {
    /**
     * A SET that does the same when it is repeated.
     *
     * @param key a later setting with the same key makes this one needless; empty if none does
     * @param affectsPrepare whether it bears on how a statement is read, or may be prepared
     */
    record Setting(String key, Sql statement, boolean affectsPrepare) implements Change {}

    /** A SET TRANSACTION for the next transaction only. */
    record NextTransaction(Sql statement) implements Change {}

    record Use(Sql statement) implements Change {}

    /** The session holds, or no longer holds, something that cannot move, such as a table lock. */
    record Hold(String what, boolean held) implements Change {}

    record CreateTable(String name, boolean temporary) implements Change {}

    record DropTable(String name) implements Change {}

    /** A table may have a new name. */
    record RenameTable() implements Change {}

    record Prepare(String name) implements Change {}

    record Execute(String name) implements Change {}

    record Deallocate(String name) implements Change {}
}
