/** Loads a link's plugins, and calls them with what they are to see. */
@NullMarked
package io.bdrproxy.replicator.plugin;

import org.jspecify.annotations.NullMarked;
