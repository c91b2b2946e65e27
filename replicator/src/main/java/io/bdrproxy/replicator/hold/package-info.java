/** A secondary's part in coordinated DDL: it has its writers wait, fences the tables, and lifts the fence on the primary's outcome. */
@NullMarked
package io.bdrproxy.replicator.hold;

import org.jspecify.annotations.NullMarked;
