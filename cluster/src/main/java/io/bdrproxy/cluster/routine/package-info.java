/** Reads stored routines from the server. */
@NullMarked
package io.bdrproxy.cluster.routine;

import org.jspecify.annotations.NullMarked;
