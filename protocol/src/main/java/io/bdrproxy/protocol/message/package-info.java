/** The packets that the proxy reads or writes itself. */
@NullMarked
package io.bdrproxy.protocol.message;

import org.jspecify.annotations.NullMarked;
