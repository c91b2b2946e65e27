/** Leads one client from phase to phase. */
@NullMarked
package io.bdrproxy.proxy.session;

import org.jspecify.annotations.NullMarked;
