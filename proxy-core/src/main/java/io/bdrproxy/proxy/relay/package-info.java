/** The common path: commands and replies pass as they were read, with no copy and no allocation. */
@NullMarked
package io.bdrproxy.proxy.relay;

import org.jspecify.annotations.NullMarked;
