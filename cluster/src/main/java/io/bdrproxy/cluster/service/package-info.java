/** The product's own connections to its site's database, made with the service account. */
@NullMarked
package io.bdrproxy.cluster.service;

import org.jspecify.annotations.NullMarked;
