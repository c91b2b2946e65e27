/** How packets are cut into frames, and the basic types inside them. */
@NullMarked
package io.bdrproxy.protocol.frame;

import org.jspecify.annotations.NullMarked;
