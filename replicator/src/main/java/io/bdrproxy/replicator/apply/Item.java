package io.bdrproxy.replicator.apply;

import io.bdrproxy.replicator.fold.Step;
import io.bdrproxy.replicator.fold.Version;
import io.bdrproxy.replicator.table.Table;
import io.bdrproxy.replicator.value.Change;
import io.bdrproxy.replicator.value.Decoded;
import io.bdrproxy.replicator.value.Row;

/**
 * One change to one row.
 *
 * @param index its place in its transaction
 * @param event what it came in
 * @param logged in the source's columns
 * @param change in the target's
 */
record Item(Step step, Version version, int index, Decoded event, Change logged, Table table, Change change) {
    /** Whether the server may change other rows because of it. */
    boolean mayCascade() {
        Row before = change.before();
        Row after = change.after();
        return table.cascades()
                && event.checksForeignKeys()
                && before != null
                && (after == null || !table.sameReferenced(before, after));
    }
}
