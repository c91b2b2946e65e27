/** Taking a site out of service for maintenance, and putting it back. */
@NullMarked
package io.bdrproxy.cluster.drain;

import org.jspecify.annotations.NullMarked;
