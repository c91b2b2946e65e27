/** Column values, from the binlog's encoding to the target's, with nothing lost. */
@NullMarked
package io.bdrproxy.replicator.value;

import org.jspecify.annotations.NullMarked;
