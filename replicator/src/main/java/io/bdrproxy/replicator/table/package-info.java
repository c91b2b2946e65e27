/** The target's tables: their columns, keys and ties to each other, and which rows are the same row. */
@NullMarked
package io.bdrproxy.replicator.table;

import org.jspecify.annotations.NullMarked;
