/** The names that servers give to transactions, and sets of them, in MySQL's notation and in MariaDB's. */
@NullMarked
package io.bdrproxy.cluster.gtid;

import org.jspecify.annotations.NullMarked;
