/** The servers' own replication inside a site: reading its state, steering it, and fencing a server. */
@NullMarked
package io.bdrproxy.cluster.replication;

import org.jspecify.annotations.NullMarked;
