/** What the statements in a binlog are, and what they did to the tables that a link carries. */
@NullMarked
package io.bdrproxy.replicator.ddl;

import org.jspecify.annotations.NullMarked;
