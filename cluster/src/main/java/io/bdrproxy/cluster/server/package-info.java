/** What a server's settings, grants and replication channels are, and the SQL that changes them. */
@NullMarked
package io.bdrproxy.cluster.server;

import org.jspecify.annotations.NullMarked;
