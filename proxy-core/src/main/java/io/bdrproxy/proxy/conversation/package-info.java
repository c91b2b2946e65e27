/** Lets a virtual thread talk to a session's client and server in plain, blocking steps. */
@NullMarked
package io.bdrproxy.proxy.conversation;

import org.jspecify.annotations.NullMarked;
