/** What a link settles before it applies anything: its first position, that both servers are who they were, and its pairing with the link back. */
@NullMarked
package io.bdrproxy.replicator.start;

import org.jspecify.annotations.NullMarked;
