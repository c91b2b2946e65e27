/** What a link needs of its two servers, and how to mend what is missing. Links and {@code check} share it. */
@NullMarked
package io.bdrproxy.replicator.preflight;

import org.jspecify.annotations.NullMarked;
