/** A session's two connections: their buffers, their back-pressure, and the one way to close them. */
@NullMarked
package io.bdrproxy.proxy.leg;

import org.jspecify.annotations.NullMarked;
