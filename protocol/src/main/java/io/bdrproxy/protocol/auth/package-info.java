/** The packets of the login exchange, and the RSA step of the SHA-2 plugins. */
@NullMarked
package io.bdrproxy.protocol.auth;

import org.jspecify.annotations.NullMarked;
