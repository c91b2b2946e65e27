/** The indirect ways to DDL: several statements in a packet, prepared text, routines, blocks and events. */
@NullMarked
package io.bdrproxy.policy.route;

import org.jspecify.annotations.NullMarked;
