package io.bdrproxy.replicator.fold;

import io.bdrproxy.replicator.binlog.Body;
import io.bdrproxy.replicator.binlog.LoggedStatement;
import io.bdrproxy.replicator.ddl.Logged;
import io.bdrproxy.replicator.table.Redefined;
import org.jspecify.annotations.Nullable;

/** What a transaction is to a link. */
public sealed interface Content {
    /** Bookkeeping, accounts, or half of an XA transaction. */
    record Nothing() implements Content {}

    /** The site's own changes to rows. */
    record Writes(Version version, Body body) implements Content {}

    /**
     * Managed DDL. Its version names another site if a link applied it.
     *
     * @param rows those of a {@code CREATE TABLE ... SELECT}
     */
    record Definition(
            Version version,
            LoggedStatement statement,
            Logged logged,
            @Nullable OpenStamp stamp,
            @Nullable Body rows) implements Content {
        public Redefined redefined() {
            return Redefined.by(statement.sql(), statement.schema());
        }
    }

    /** A transaction of one of the site's links, which is never sent on. */
    record Relayed(Body body) implements Content {}

    record Unreadable(String reason) implements Content {}
}
