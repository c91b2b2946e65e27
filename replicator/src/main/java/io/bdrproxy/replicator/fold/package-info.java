/** What a site's binlog means: whose each transaction is, its version, and what the site had seen when it wrote it. */
@NullMarked
package io.bdrproxy.replicator.fold;

import org.jspecify.annotations.NullMarked;
