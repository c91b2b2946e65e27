package io.bdrproxy.replicator.binlog;

import io.bdrproxy.policy.ddl.ObjectName;

/** Which rows a reader wants. The others are dropped unread. */
@FunctionalInterface
public interface Keep {
    /** The first table is the first for which the transaction has rows. */
    boolean rows(ObjectName firstTable, ObjectName table);
}
