/** Which server is the site's master, and whether it may be used. */
@NullMarked
package io.bdrproxy.cluster.topology;

import org.jspecify.annotations.NullMarked;
