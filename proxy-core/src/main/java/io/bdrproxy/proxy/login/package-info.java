/** Relays the greeting and the authentication, so that the database's own accounts log in. */
@NullMarked
package io.bdrproxy.proxy.login;

import org.jspecify.annotations.NullMarked;
