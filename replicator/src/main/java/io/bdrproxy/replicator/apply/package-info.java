/** Writes a source's rows and DDL to the target. */
@NullMarked
package io.bdrproxy.replicator.apply;

import org.jspecify.annotations.NullMarked;
