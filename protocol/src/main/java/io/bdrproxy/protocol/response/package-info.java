/** Follows the server's replies just far enough to know where each ends, and with which status. */
@NullMarked
package io.bdrproxy.protocol.response;

import org.jspecify.annotations.NullMarked;
