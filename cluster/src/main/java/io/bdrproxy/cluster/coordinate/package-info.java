/** Coordinated DDL: the primary's record of a statement, a secondary's hold on its tables, and the triggers that fence them. */
@NullMarked
package io.bdrproxy.cluster.coordinate;

import org.jspecify.annotations.NullMarked;
