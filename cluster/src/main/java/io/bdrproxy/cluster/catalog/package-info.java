/** Answers the classifier's questions about a site's tables, through the service account. */
@NullMarked
package io.bdrproxy.cluster.catalog;

import org.jspecify.annotations.NullMarked;
