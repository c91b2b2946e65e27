/** What a site records about the links into it, and the operator's orders to them. */
@NullMarked
package io.bdrproxy.cluster.link;

import org.jspecify.annotations.NullMarked;
