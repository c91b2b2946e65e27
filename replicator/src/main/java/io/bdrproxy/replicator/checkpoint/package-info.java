/** A link's own row in {@code _bdr.link}: where it has got to, and what it reports. */
@NullMarked
package io.bdrproxy.replicator.checkpoint;

import org.jspecify.annotations.NullMarked;
