/** Looks a name up afresh each time, and says when its answers mean that it has left a server. */
@NullMarked
package io.bdrproxy.cluster.dns;

import org.jspecify.annotations.NullMarked;
