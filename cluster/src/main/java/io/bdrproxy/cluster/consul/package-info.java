/** What is kept in Consul, and the way to it: the document, each site's mandate and reports, and an agent's session. */
@NullMarked
package io.bdrproxy.cluster.consul;

import org.jspecify.annotations.NullMarked;
