/** The interface between a link and its plugins. Start at {@link io.bdrproxy.plugin.LinkPlugin}. */
@NullMarked
package io.bdrproxy.plugin;

import org.jspecify.annotations.NullMarked;
