/** Opens a session's backend leg to the present master, and waits while there is none. */
@NullMarked
package io.bdrproxy.proxy.dial;

import org.jspecify.annotations.NullMarked;
