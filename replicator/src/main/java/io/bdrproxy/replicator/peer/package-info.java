/** What a process can learn of the other sites, with its links' accounts there. */
@NullMarked
package io.bdrproxy.replicator.peer;

import org.jspecify.annotations.NullMarked;
