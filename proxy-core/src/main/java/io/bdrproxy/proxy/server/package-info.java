/** Accepts clients, and holds what all their sessions share. */
@NullMarked
package io.bdrproxy.proxy.server;

import org.jspecify.annotations.NullMarked;
