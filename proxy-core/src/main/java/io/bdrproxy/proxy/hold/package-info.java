/** Makes a secondary's writers wait while coordinated DDL holds their tables, so that none of them meets the fence. */
@NullMarked
package io.bdrproxy.proxy.hold;

import org.jspecify.annotations.NullMarked;
