/** Takes sessions along when the master changes: holding, moving or closing each at a safe point. */
@NullMarked
package io.bdrproxy.proxy.switchover;

import org.jspecify.annotations.NullMarked;
