/** TLS toward clients and toward the database. */
@NullMarked
package io.bdrproxy.proxy.tls;

import org.jspecify.annotations.NullMarked;
