/** Which of a site's servers is its master, and what each agent is to do next. Pure functions; no I/O. */
@NullMarked
package io.bdrproxy.cluster.election;

import org.jspecify.annotations.NullMarked;
