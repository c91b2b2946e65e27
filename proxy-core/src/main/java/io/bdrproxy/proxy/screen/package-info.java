/** Quick looks at SQL on the event loop, which allocate nothing. */
@NullMarked
package io.bdrproxy.proxy.screen;

import org.jspecify.annotations.NullMarked;
