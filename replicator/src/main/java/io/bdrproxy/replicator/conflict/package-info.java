/** Which write to a row stands, and the target's memory of the writes that a source had not seen. */
@NullMarked
package io.bdrproxy.replicator.conflict;

import org.jspecify.annotations.NullMarked;
