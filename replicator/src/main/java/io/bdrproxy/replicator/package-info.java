/** Links, which carry the changes of other sites into this one. */
@NullMarked
package io.bdrproxy.replicator;

import org.jspecify.annotations.NullMarked;
