/** Keeps the books on a session that may have to move: all that must be rebuilt, and all that cannot be. */
@NullMarked
package io.bdrproxy.proxy.ledger;

import org.jspecify.annotations.NullMarked;
