/** What the proxy counts, free of any metrics library. */
@NullMarked
package io.bdrproxy.proxy.stats;

import org.jspecify.annotations.NullMarked;
