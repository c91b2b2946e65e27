/** A site's state in the {@code _bdr} schema: its role, and the stamps on its DDL. */
@NullMarked
package io.bdrproxy.cluster.site;

import org.jspecify.annotations.NullMarked;
