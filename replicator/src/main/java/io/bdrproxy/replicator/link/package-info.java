/** A running link: its connections, its loop, and what it reports. */
@NullMarked
package io.bdrproxy.replicator.link;

import org.jspecify.annotations.NullMarked;
