/** A server's binlog, as a stream of whole transactions. */
@NullMarked
package io.bdrproxy.replicator.binlog;

import org.jspecify.annotations.NullMarked;
