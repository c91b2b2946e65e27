/** Compares sites while they take writes, and repairs rows that differ. */
@NullMarked
package io.bdrproxy.replicator.verify;

import org.jspecify.annotations.NullMarked;
