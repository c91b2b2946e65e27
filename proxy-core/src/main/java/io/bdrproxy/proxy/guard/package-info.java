/** The careful path: commands that may change the schema, or that the proxy answers itself. */
@NullMarked
package io.bdrproxy.proxy.guard;

import org.jspecify.annotations.NullMarked;
