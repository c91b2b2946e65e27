/** The loop that looks after one database server: it observes, lets the election decide, and acts. */
@NullMarked
package io.bdrproxy.cluster.agent;

import org.jspecify.annotations.NullMarked;
